#include "app/compile/own_headers.hpp"

#include <fmt/format.h>

#include "app/base/words.hpp"
#include "app/compile/parse_source.hpp"
#include "app/source/header_copies.hpp"

namespace gridscope {
namespace {

/// The source with its headers written in.
struct Included {
  struct Line {
    /// For a header's line, this is the line of the `#include`.
    int number;
    std::string_view header;
  };
  std::string text;
  /// There is an entry for each line of the text.
  std::vector<Line> lines;
};

Included included(const Syntax& syntax, const HeaderCopies& copies) {
  std::map<int, HeaderCopies::const_iterator> includes;
  for (const Directive& directive : syntax.outline.directives) {
    const auto copy = copies.find(directive.header);
    const auto is_same = [&](const auto& each) { return each.second == copy; };
    if (copy != copies.end() && directive.is_active && std::ranges::none_of(includes, is_same))
      includes.emplace(syntax.line_of(directive.range.begin), copy);
  }
  Included result;
  const auto add = [&](std::string_view line, const Included::Line& place) {
    result.text.append(line).push_back('\n');
    result.lines.push_back(place);
  };
  if (const auto definitions = copies.find(definitions_name); definitions != copies.end()) {
    for (const std::string_view each : lines_of(definitions->second)) add(each, {1, definitions_name});
  }
  int number = 0;
  for (const std::string_view line : lines_of(without_header_copies(syntax.text))) {
    const auto include = includes.find(++number);
    if (include == includes.end()) {
      add(line, {number});
      continue;
    }
    for (const std::string_view each : lines_of(include->second->second)) add(each, {number, include->second->first});
  }
  return result;
}

void move_to_own_lines(std::vector<Diagnostic>& diagnostics, const Included& whole) {
  std::erase_if(diagnostics, [&](const Diagnostic& each) {
    return !each.error && each.line > 0 && each.line <= std::ssize(whole.lines) &&
           !whole.lines[each.line - 1].header.empty();
  });
  for (Diagnostic& each : diagnostics) {
    if (each.line < 1 || each.line > std::ssize(whole.lines)) continue;
    const auto& [number, header] = whole.lines[each.line - 1];
    each.line = number;
    if (!header.empty()) each.message = fmt::format("in {}: {}", header, each.message);
  }
}

/// Tells the compiler which lines of its input are the source's.
std::string with_own_lines(const std::string& input, const Included& whole) {
  const std::string start = fmt::format("#line 1 \"{}\"\n", source_file_name);
  const std::size_t begin = input.find(start) + start.size();
  std::string text = input.substr(0, begin);
  std::size_t position = 0;
  bool in_header = false;
  for (const std::string_view line : lines_of(std::string_view(input).substr(begin))) {
    const Included::Line place =
        position < whole.lines.size() ? whole.lines[position++] : Included::Line{whole.lines.back().number + 1};
    if (std::exchange(in_header, !place.header.empty()) != !place.header.empty())
      text += in_header ? "#line 1 \"header.h\"\n" : fmt::format("#line {} \"{}\"\n", place.number, source_file_name);
    text.append(line).push_back('\n');
  }
  return text;
}

Compiled compile_included(std::shared_ptr<const Syntax> syntax, const Included& whole, std::string_view wanted_kernel,
                          const std::stop_token& stop) {
  Compiled compiled = compile_source(whole.text, wanted_kernel, stop);
  move_to_own_lines(compiled.warnings, whole);
  // A header's kernels have no lines to show.
  std::erase_if(compiled.kernels, [&](const KernelEntry& kernel) {
    const std::string name(bare_name(kernel.name));
    return std::ranges::none_of(syntax->outline.declarations,
                                [&](const Declaration& each) { return each.qualified_name() == name; });
  });
  compiled.input.text = with_own_lines(compiled.input.text, whole);
  compiled.ptx = Nvrtc().compile(compiled.input, stop).ptx;
  compiled.syntax = std::move(syntax);
  return compiled;
}

}  // namespace

Compiled compile_with_headers(std::string_view source, std::string_view wanted_kernel, const std::stop_token& stop) {
  const HeaderCopies copies = header_copies_in(source);
  if (copies.empty()) return compile_source(source, wanted_kernel, stop);
  const std::shared_ptr<const Syntax> syntax = parse_source(source, stop);
  const Included whole = included(*syntax, copies);
  std::vector<Diagnostic> errors;
  try {
    return compile_included(syntax, whole, wanted_kernel, stop);
  } catch (const CompileError& error) {
    if (error.diagnostics.empty()) throw;
    errors = error.diagnostics;
  }
  try {
    // The kernels may need nothing from a header that does not compile here.
    return compile_source(source, wanted_kernel, stop);
  } catch (const CompileError&) {
    move_to_own_lines(errors, whole);
    throw compile_error(std::move(errors), source);
  }
}

}  // namespace gridscope
