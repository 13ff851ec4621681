#include "app/pipeline/trials/size_rules.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <vector>

#include "app/base/words.hpp"

namespace gridscope {

std::optional<std::string> rule_for(const SizeResults& results) {
  std::vector<Count> right;
  for (const auto& [size, is_right] : results) {
    if (is_right) right.push_back(size);
  }
  if (right.empty()) return std::nullopt;
  const Count factor = std::accumulate(right.begin(), right.end(), Count{0}, std::gcd<Count, Count>);
  using Rule = std::pair<std::string, std::function<bool(Count)>>;
  const Rule multiple{factor == 2 ? "even" : "a multiple of " + grouped(factor),
                      [=](Count n) { return n % factor == 0; }};
  const Rule power{"a power of two", [](Count n) { return std::has_single_bit(static_cast<std::uint64_t>(n)); }};
  const Rule at_most{"at most " + grouped(right.back()), [&](Count n) { return n <= right.back(); }};
  const Rule at_least{"at least " + grouped(right.front()), [&](Count n) { return n >= right.front(); }};
  const Rule exactly{grouped(right.front()), [&](Count n) { return n == right.front(); }};
  const std::vector<std::vector<const Rule*>> choices = {
      {&multiple},          {&at_most},          {&power},
      {&at_least},          {&exactly},          {&multiple, &at_most},
      {&power, &at_most},   {&power, &at_least}, {&multiple, &at_least},
      {&at_least, &at_most}};
  for (const std::vector<const Rule*>& rules : choices) {
    const auto explains = [&](const auto& result) {
      return std::ranges::all_of(rules, [&](const Rule* rule) { return rule->second(result.first); }) == result.second;
    };
    // One right size fits every rule, so it shows only a limit whose other side has been tried.
    const bool is_shown = rules.back() == &at_most && rules.size() == 1    ? results.contains(right.back() + 1)
                          : rules.back() == &at_least && rules.size() == 1 ? results.contains(right.front() - 1)
                          : rules.back() == &exactly                       ? results.contains(right.back() + 1)
                                                                           : right.size() > 1;
    if (is_shown && std::ranges::all_of(results, explains))
      return rules.size() == 1 ? rules[0]->first : listed({rules[0]->first, rules[1]->first});
  }
  return std::nullopt;
}

}  // namespace gridscope
