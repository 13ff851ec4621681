#include <functional>

#include "app/engine/cpu/instructions/compute.hpp"

namespace gridscope::cpu {
namespace {

constexpr auto ordered = [](auto a, auto b) { return a <= b || a > b; };

/// The `u` forms are also true when a side is NaN: each is the negation of an ordered comparison.
template <auto Opposite>
constexpr auto negation = [](auto a, auto b) { return !Opposite(a, b); };

constexpr auto differs = [](auto a, auto b) { return a < b || a > b; };

struct ComparisonRow {
  std::string_view relation;
  Compute (*choose)(NumberType);
};

constexpr auto comparison_table = std::to_array<ComparisonRow>({
    {"eq", on_numbers<std::equal_to<>{}>},
    {"ne", on_numbers<differs>},
    {"lt", on_numbers<std::less<>{}>},
    {"le", on_numbers<std::less_equal<>{}>},
    {"gt", on_numbers<std::greater<>{}>},
    {"ge", on_numbers<std::greater_equal<>{}>},
    {"lo", on_integers<std::less<>{}>},
    {"ls", on_integers<std::less_equal<>{}>},
    {"hi", on_integers<std::greater<>{}>},
    {"hs", on_integers<std::greater_equal<>{}>},
    {"equ", on_reals<negation<differs>>},
    {"neu", on_reals<std::not_equal_to<>{}>},
    {"ltu", on_reals<negation<std::greater_equal<>{}>>},
    {"leu", on_reals<negation<std::greater<>{}>>},
    {"gtu", on_reals<negation<std::less_equal<>{}>>},
    {"geu", on_reals<negation<std::less<>{}>>},
    {"num", on_reals<ordered>},
    {"nan", on_reals<negation<ordered>>},
});

}  // namespace

Compute comparison_for(const Instruction& instruction) {
  const auto* row =
      std::ranges::find_if(comparison_table, [&](const ComparisonRow& each) { return instruction.has(each.relation); });
  return row == comparison_table.end() ? nullptr : row->choose(instruction.type);
}

}  // namespace gridscope::cpu
