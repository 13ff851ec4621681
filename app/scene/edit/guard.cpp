#include "app/scene/edit/guard.hpp"

#include <algorithm>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

std::size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(" \t"), line.size()); }

/// The source less lines `first` and `last` (from 1), with the lines between them moved out to the first's indent.
std::string unwrapped(std::string_view source, int first, int last) {
  const std::vector<std::string_view> lines = lines_of(source);
  const std::size_t outer = indent_of(lines[first - 1]);
  const std::size_t extra = last > first + 1 ? std::max(indent_of(lines[first]), outer) - outer : 0;
  std::string result;
  for (int number = 1; number <= std::ssize(lines); ++number) {
    if (number == first || number == last) continue;
    const std::string_view line = lines[number - 1];
    result += line.substr(number > first && number < last ? std::min(extra, indent_of(line)) : 0);
    result += '\n';
  }
  return result;
}

}  // namespace

std::optional<std::string> without_guard(const Scene& scene) {
  const std::vector<std::string_view> lines = lines_of(scene.source);
  const std::vector<CppToken> tokens = cpp_tokens_without_comments(scene.source);
  const std::string head = fmt::format("if ({})", scene.guard);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const int line = tokens[i].line;
    const std::string_view text = trimmed(lines[line - 1]);
    if (text == head + " return;") return unwrapped(scene.source, line, line);
    if (tokens[i].text != "{" || text != head + " {") continue;
    const std::optional<std::size_t> close = closing_bracket(tokens, i);
    if (close && trimmed(lines[tokens[*close].line - 1]) == "}") {
      return unwrapped(scene.source, line, tokens[*close].line);
    }
  }
  return std::nullopt;
}

std::string source_to_run(const Scene& scene) {
  std::optional<std::string> source = scene.guarded ? scene.source : without_guard(scene);
  if (!source) throw Error("This kernel has no boundary check that can be switched off.");
  return std::move(*source);
}

}  // namespace gridscope
