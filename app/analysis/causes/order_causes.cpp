#include <fmt/format.h>

#include <algorithm>

#include "app/analysis/causes/causes.hpp"
#include "app/base/words.hpp"
#include "app/scene/edit/source_edits.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

struct Race {
  Conflict conflict;
  bool writes_collide;
  bool in_one_block;
};

std::optional<Race> race_of(const CheckInput& input, const Finding& finding) {
  const Launch& launch = input.launch();
  const std::optional<std::size_t> array = launch.array_named(finding.array);
  if (!array || !input.race_check) return std::nullopt;
  const ArrayRaces& seen = input.race_check->arrays[*array];
  if (!seen.conflict) return std::nullopt;
  return Race{*seen.conflict, seen.writes_collide,
              input.counts.arrays[*array].written_across_blocks.count == 0 &&
                  launch.block_of(seen.conflict->earlier.thread) == launch.block_of(seen.conflict->later.thread)};
}

/// The line with `A[k] += x;`, `A[k]++;` or `*A += x;` as a call of atomicAdd.
std::optional<std::string> as_atomic(std::string_view line, std::string_view array) {
  const std::vector<CppToken> all = cpp_tokens_without_comments(line);
  const std::span<const CppToken> tokens = all;
  const auto name = std::ranges::find(tokens, array, &CppToken::text);
  const auto sign =
      std::find_if(name, tokens.end(), [](const CppToken& token) { return token.text == "+=" || token.text == "++"; });
  const auto end = std::ranges::find(sign, tokens.end(), ";", &CppToken::text);
  if (end == tokens.end()) return std::nullopt;
  const bool starred = name != tokens.begin() && name[-1].text == "*";
  const std::size_t from = (starred ? name[-1] : *name).text.data() - line.data();
  return fmt::format("{}atomicAdd({}{}, {}){}", line.substr(0, from), starred ? "" : "&",
                     quoted_on_one_line({name, sign}), sign->text == "++" ? "1" : quoted_on_one_line({sign + 1, end}),
                     line.substr(end->text.data() - line.data()));
}

}  // namespace

bool stride_of_one_block(const CheckInput& input, Finding& finding) {
  const std::optional<Race> race = race_of(input, finding);
  const std::string& source = input.program().source;
  const std::vector<CppToken> tokens = cpp_tokens_without_comments(source);
  if (!race || race->in_one_block) return false;
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    const bool just_above = tokens[i].line <= finding.line && tokens[i].line + 8 > finding.line;
    if (!just_above || tokens[i].text != "+=" || tokens[i + 1].text != "blockDim.x" || tokens[i + 2].text != ")")
      continue;
    finding.cause =
        "The loop steps by one block's threads, and not the grid's, so it runs into the next block's elements.";
    finding.remedies = {
        source_change("Step by blockDim.x * gridDim.x",
                      std::string(source).insert(tokens[i + 1].text.end() - source.data(), " * gridDim.x"))};
    return true;
  }
  return false;
}

bool update_not_atomic(const CheckInput& input, Finding& finding) {
  const std::optional<Race> race = race_of(input, finding);
  if (!race || !race->writes_collide || race->conflict.earlier.line != finding.line || finding.line < 1) return false;
  const std::string& source = input.program().source;
  const std::optional<std::string> atomic = as_atomic(lines_of(source).at(finding.line - 1), finding.array);
  const bool reads =
      race->conflict.earlier.access == record::Access::read || race->conflict.later.access == record::Access::read;
  if (!atomic && !reads) return false;
  finding.cause = "An update is a read and then a write, so threads that update one element lose each other's sums.";
  if (atomic) finding.remedies = {source_change("Use atomicAdd", with_line_replaced(source, finding.line, *atomic))};
  return true;
}

bool missing_barrier(const CheckInput& input, Finding& finding) {
  const std::optional<Race> race = race_of(input, finding);
  if (!race || !race->in_one_block) return false;
  const auto& [element, earlier, later, harmful] = race->conflict;
  if (earlier.line == later.line && race->writes_collide) return false;
  const auto [low, high] = std::minmax(earlier.line, later.line);
  const bool has_one_between =
      std::ranges::any_of(input.program().code.instructions, [from = low, to = high](const Instruction& each) {
        return each.role == Role::barrier && each.line > from && each.line < to;
      });
  finding.cause =
      has_one_between
          ? fmt::format("A __syncthreads() is missing after line {}, before the loop comes round to line {} again.",
                        high, low)
      : low == high
          ? fmt::format("No __syncthreads() comes between one thread's read and another's write on line {}.", low)
          : fmt::format("A __syncthreads() is missing between lines {} and {}.", low, high);
  const std::string& source = input.program().source;
  const std::vector<std::string_view> lines = lines_of(source);
  // Between the two, or after both where a loop comes round again. The whole block reaches the least indented.
  std::vector<std::pair<int, int>> places;
  for (int line = low + 1; line <= std::min<Count>(high + 4, std::ssize(lines)); ++line) {
    const std::string_view before = trimmed(lines[line - 2].substr(0, lines[line - 2].find("//")));
    if (!before.ends_with(';') && !before.ends_with('}') && !before.empty()) continue;
    if (trimmed(lines[line - 1]).empty()) continue;
    places.emplace_back(line, trimmed(lines[line - 1]).starts_with('}') && before.ends_with('}') ? line - 1 : line);
  }
  const auto indent = [&](int line) { return lines[line - 1].find_first_not_of(" \t"); };
  std::ranges::stable_sort(places, {}, [&, last = high](const auto& place) {
    return std::pair((place.first > last) != has_one_between, indent(place.second));
  });
  for (auto [line, like] : places) {
    // Ahead of a closing brace it goes one step in from that.
    const std::string step = like == line && trimmed(lines[line - 1]).starts_with('}') ? "  " : "";
    finding.remedies.push_back(source_change(fmt::format("Add __syncthreads() before line {}", line),
                                             with_line_inserted(source, line, step + "__syncthreads();", like)));
  }
  return true;
}

bool blocks_unordered(const CheckInput& input, Finding& finding) {
  const std::optional<Race> race = race_of(input, finding);
  if (!race || race->in_one_block || race->writes_collide) return false;
  finding.cause =
      "Blocks run in any order, and __syncthreads() joins only one. Write to a second array, or launch twice.";
  return true;
}

}  // namespace gridscope
