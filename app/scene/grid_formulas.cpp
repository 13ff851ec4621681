#include "app/scene/grid_formulas.hpp"

#include <fmt/format.h>

namespace gridscope {
namespace {

constexpr std::string_view whole_block = "block.x*block.y*block.z";

std::string formula_text(GridFormula formula, std::string_view size, std::string_view block) {
  const std::string divisor = block == whole_block ? fmt::format("({})", block) : std::string(block);
  switch (formula) {
    case GridFormula::ceil_of_real: return fmt::format("ceil({}/double({}))", size, block);
    case GridFormula::minus_one: return fmt::format("({}-1)/{}+1", size, divisor);
    case GridFormula::plus_block: return fmt::format("({0}+({1}-1))/{1}", size, divisor);
    case GridFormula::ceil_of_integer: break;
  }
  return fmt::format("ceil({}/{})", size, divisor);
}

void replace_all(std::string& text, const std::string& old_text, const std::string& new_text) {
  for (std::size_t at = text.find(old_text); at != std::string::npos; at = text.find(old_text, at + new_text.size())) {
    text.replace(at, old_text.size(), new_text);
  }
}

void replace_term(std::string& text, const std::string& term, Count value) {
  // "double(block.x)" holds "(block.x)", so the longer forms go first.
  replace_all(text, fmt::format("double({})", term), fmt::format("{}.0", value));
  if (term == whole_block) replace_all(text, fmt::format("({})", term), "block.size");
  const std::string name = term == whole_block ? "block.size" : term;
  replace_all(text, fmt::format("+({}-1)", name), fmt::format("+{}", value - 1));
  replace_all(text, name, std::to_string(value));
}

}  // namespace

std::string_view size_name(int data_rank, int axis) {
  constexpr std::array<std::array<std::string_view, axes>, axes> names = {
      {{"n"}, {"width", "height"}, {"nx", "ny", "nz"}}};
  return names[data_rank - 1][axis];
}

bool formulas_apply(const Scene& scene) { return scene.data.rank > 1 || scene.grid.rank == 1; }

GridChoice grid_by(GridFormula formula, const Scene& scene) {
  GridChoice grid{.rank = scene.grid.rank};
  if (!formulas_apply(scene)) return grid;
  const bool numbered_off = scene.data.rank == 1 && scene.block.rank > 1;
  for (int axis = 0; axis < grid.rank && axis < scene.data.rank; ++axis) {
    const std::string block = numbered_off ? std::string(whole_block) : fmt::format("block.{}", axis_name(axis));
    grid.expressions[axis] = formula_text(formula, size_name(scene.data.rank, axis), block);
  }
  return grid;
}

std::string with_block_values(std::string expression, const Dim3& block) {
  replace_term(expression, std::string(whole_block), block.volume());
  for (int axis = 0; axis < axes; ++axis)
    replace_term(expression, fmt::format("block.{}", axis_name(axis)), block[axis]);
  return expression;
}

}  // namespace gridscope
