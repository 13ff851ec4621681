#include "app/figure/listing.hpp"

#include "app/analysis/formulas.hpp"
#include "app/base/cpp_tokens.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

constexpr double padding = 10;
constexpr double leading = 1.5;
constexpr double largest_size = 13.5;
constexpr double smallest_size = 11;

Colour colour_of(const CppToken& token, const Theme& theme) {
  constexpr std::string_view keywords =
      " bool break char const continue dim3 do double else extern float for if int long return short size_t struct "
      "unsigned void while ";
  if (token.kind == CppToken::Kind::comment) return theme.muted;
  if (token.kind != CppToken::Kind::name) return theme.ink;
  const bool keyword =
      token.text.starts_with("__") || keywords.find(fmt::format(" {} ", token.text)) != std::string_view::npos;
  return keyword ? theme.keyword : theme.of(tone_of_name(token.text));
}

Spans highlighted(std::string_view line, const Theme& theme) {
  Spans spans;
  std::size_t done = 0;
  for (const CppToken& token : cpp_tokens(line)) {
    const std::size_t end = token.text.end() - line.begin();
    const Colour colour = colour_of(token, theme);
    if (spans.empty() || spans.back().colour != colour) spans.push_back({"", Font::mono, colour});
    spans.back().text += line.substr(done, end - done);
    done = end;
  }
  return spans;
}

}  // namespace

Box draw_listing(Pen& pen, const Listing& listing, const Box& box) {
  const Theme& theme = pen.theme;
  const double room = box.width() - 2 * padding;
  std::vector<Spans> lines;
  for (const std::string_view line : lines_of(listing.text)) lines.push_back(highlighted(line, theme));
  const double count = real(std::ssize(lines));
  double size = std::clamp((box.height() - 2 * padding) / count / leading, smallest_size, largest_size);
  // Room for a short value beside the longest line, whichever thread is shown.
  for (const Spans& line : lines)
    size = std::min(size, std::max(room / (pen.width(line, 1) + pen.mono_width(5, 1)), smallest_size));

  // A line that is too long goes on in the next rows, and its note goes on the last of them.
  std::vector<Spans> rows_of_text;
  std::map<int, LineNote> notes;
  for (int number = 1; number <= std::ssize(lines); ++number) {
    std::ranges::move(pen.wrapped(lines[number - 1], size, room), std::back_inserter(rows_of_text));
    if (const auto found = listing.notes.find(number); found != listing.notes.end())
      notes[static_cast<int>(rows_of_text.size())] = found->second;
  }
  lines = std::move(rows_of_text);

  const Box card{box.left, box.top, box.right, box.top + real(std::ssize(lines)) * size * leading + 2 * padding};
  pen.add(Rect{card, theme.paper, {theme.rule}, 8});
  Box rows = card;
  rows.top += padding;
  for (int number = 1; number <= std::ssize(lines); ++number) {
    const Box row = rows.cut_top(size * leading);
    Spans& line = lines[number - 1];
    if (const auto found = notes.find(number); found != notes.end()) {
      const LineNote& note = found->second;
      const Colour band = note.tone == Tone::filtered ? theme.filtered.pale : theme.illegal.pale;
      if (note.decisive) pen.add(Rect{.box = {row.left + 1, row.top, row.right - 1, row.bottom}, .fill = band});
      const double free = room - pen.width(line, size) - size * 0.6;
      const std::string text =
          pen.first_fitting(note.texts, Font::mono_bold, std::max(size * 0.88, pen.smallest_text), free);
      const Span span{text.empty() ? note.texts.back() : text, Font::mono_bold, theme.of(note.tone)};
      const double fitted = pen.size_to_fit({span}, std::max(size * 0.95, pen.smallest_text), free);
      if (fitted >= 7) pen.text(span, {row.right - padding, row.centre().y}, fitted, Align::right);
    }
    pen.add(Text{std::move(line), {row.left + padding, row.centre().y}, size});
  }
  return card;
}

}  // namespace gridscope
