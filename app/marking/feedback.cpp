#include "app/marking/feedback.hpp"

#include <fmt/ranges.h>

#include <set>

#include "app/base/words.hpp"
#include "app/draw/unicode.hpp"
#include "app/export/markup.hpp"
#include "app/source/header_copies.hpp"

namespace gridscope {
namespace {

std::string csv_field(std::string_view written) {
  std::string field = "\"";
  const std::string text = valid_utf8(written);
  const std::string_view start = trimmed(text).substr(0, 1);
  if (!start.empty() && start.find_first_of("=+-@") == 0) field += '\'';
  for (const char each : text) field += each == '"' ? "\"\"" : each >= 0 && each < ' ' ? " " : std::string(1, each);
  return field + '"';
}

std::string link_to(std::string_view folder) {
  std::string address;
  for (const unsigned char byte : folder)
    address +=
        std::isalnum(byte) != 0 && byte < 0x80 ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  return address + "/feedback.html";
}

std::string page_with(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:">
<title>{}</title>
<style>
body {{ font: 16px/1.5 'IBM Plex Sans', system-ui, sans-serif; color: #1b2430; background: #fff; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }}
h1 {{ margin-bottom: 0 }}
h2 {{ margin-top: 2rem }}
svg {{ width: 100%; height: auto; border: 1px solid #d9dfe8; border-radius: 8px; padding: 10px; box-sizing: border-box }}
pre {{ background: #f4f6fa; padding: 1rem; border-radius: 8px; overflow-x: auto; font-size: 14px }}
pre span {{ color: #5f6b80; user-select: none }}
mark {{ background: #fde0df }}
.passed {{ color: #167d59 }} .failed {{ color: #c42323 }} .muted {{ color: #5f6b80; white-space: pre-line }}
</style>
{}</html>
)",
                     markup_text(title), body);
}

std::string_view inline_picture(std::string_view svg) { return svg.substr(std::min(svg.find("<svg"), svg.size())); }

std::string listing_for(const MarkedSubmission& marked) {
  constexpr int most_lines = 2000;
  const Findings& findings = marked.mark.findings;
  const int wrong_line = !findings.empty() && findings.front().severity == Severity::error ? findings.front().line : 0;
  std::string text;
  int number = 0;
  for (const std::string_view line : lines_of(without_header_copies(marked.source))) {
    if (++number > most_lines) break;
    text += fmt::format(
        fmt::runtime(number == wrong_line ? "<span>{:4}  </span><mark>{}</mark>\n" : "<span>{:4}  </span>{}\n"), number,
        markup_text(line));
  }
  return trimmed(marked.source).empty() ? "" : fmt::format("<h2>Your code</h2>\n<pre>{}</pre>\n", text);
}

}  // namespace

std::string marks_as_csv(const std::vector<MarkedSubmission>& marked) {
  std::vector<std::string> groups(marked.size());
  int number = 0;
  for (const MistakeGroup& group : like_mistakes(marked)) {
    ++number;
    for (const std::size_t each : group) groups[each] = std::to_string(number);
  }
  std::string text = "name,file,passed,n,group,mistake,reason\r\n";
  for (std::size_t i = 0; i < marked.size(); ++i) {
    const Mark& mark = marked[i].mark;
    const Shape size = mark.failure ? mark.failure->scene.data : Shape{.rank = 0};
    const std::array parts = size.size.parts();
    text += fmt::format("{},{},{},{},{},{},{}\r\n", csv_field(marked[i].submission.name),
                        csv_field(marked[i].submission.file.string()), mark.passed,
                        fmt::join(std::span(parts).first(size.rank), "x"), groups[i], csv_field(mark.mistake),
                        csv_field(mark.reason));
  }
  return text;
}

std::vector<std::string> feedback_folders(const std::vector<MarkedSubmission>& marked) {
  constexpr std::size_t longest = 120;
  std::set<std::string> taken = {"index.html"};
  std::vector<std::string> folders;
  for (const MarkedSubmission& each : marked) {
    std::string name = valid_utf8(each.submission.name.substr(0, longest));
    std::ranges::replace_if(
        name,
        [](char letter) {
          return (letter >= 0 && letter < ' ') ||
                 std::string_view(R"(/\:*?"<>|)").find(letter) != std::string_view::npos;
        },
        '_');
    if (name.empty() || name.starts_with('.')) name.insert(0, "_");
    std::string folder = name;
    for (int number = 2; !taken.insert(lower_case(folder)).second; ++number)
      folder = fmt::format("{} {}", name, number);
    folders.push_back(std::move(folder));
  }
  return folders;
}

std::string student_page(const Exercise& exercise, const MarkedSubmission& marked) {
  const Mark& mark = marked.mark;
  std::string body =
      fmt::format("<h1>{}</h1>\n<p class=\"muted\">{}</p>\n<h2 class=\"{}\">{}: {}</h2>\n<p>{}</p>\n{}\n",
                  markup_text(exercise.reference.title), markup_text(exercise.task), mark.passed ? "passed" : "failed",
                  markup_text(marked.submission.name), mark.passed ? "passed" : "not passed", markup_text(mark.reason),
                  inline_picture(marked.picture));
  for (const Finding& finding : mark.findings) {
    if (finding.severity != Severity::note && mark.reason.find(finding.message) == std::string::npos)
      body += fmt::format("<p><b>{}.</b> {} {}</p>\n", capitalised(std::string(name_of(finding.severity))),
                          markup_text(finding.message), markup_text(finding.cause));
  }
  return page_with(marked.submission.name, body + listing_for(marked));
}

std::string lecturer_page(const Exercise& exercise, const std::vector<MarkedSubmission>& marked) {
  constexpr int most_pictures = 20;
  const std::vector<std::string> folders = feedback_folders(marked);
  const auto links_to = [&](const MistakeGroup& group) {
    std::vector<std::string> links;
    for (const std::size_t each : group)
      links.push_back(
          fmt::format("<a href=\"{}\">{}</a>", link_to(folders[each]), markup_text(marked[each].submission.name)));
    return fmt::to_string(fmt::join(links, ", "));
  };
  MistakeGroup passed;
  for (std::size_t i = 0; i < marked.size(); ++i) {
    if (marked[i].mark.passed) passed.push_back(i);
  }
  std::string body =
      fmt::format("<h1>{}</h1>\n<p class=\"muted\">{} of {} passed.</p>\n", markup_text(exercise.reference.title),
                  passed.size(), counted(std::ssize(marked), "submission"));
  int number = 0;
  for (const MistakeGroup& group : like_mistakes(marked)) {
    const MarkedSubmission& first = marked[group.front()];
    ++number;
    body += fmt::format("<h2>{}. {} <span class=\"muted\">({})</span></h2>\n", number, markup_text(first.mark.mistake),
                        counted(std::ssize(group), "submission"));
    if (first.mark.failure)
      body += fmt::format("<p>{}</p>\n{}\n<p>{}</p>\n", markup_text(first.mark.reason),
                          number <= most_pictures ? inline_picture(first.picture) : "", links_to(group));
    // Submissions that did not run each have a reason of their own.
    for (const std::size_t each : first.mark.failure ? MistakeGroup() : group)
      body += fmt::format("<p>{}: {}</p>\n", links_to({each}), markup_text(marked[each].mark.reason));
  }
  if (!passed.empty()) body += "<h2 class=\"passed\">Passed</h2>\n<p>" + links_to(passed) + "</p>\n";
  return page_with(exercise.reference.title, body);
}

}  // namespace gridscope
