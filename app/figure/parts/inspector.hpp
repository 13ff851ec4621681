#pragma once

#include "app/analysis/text/explanation.hpp"
#include "app/draw/pen.hpp"

namespace gridscope {

/// The full form shows the expression as it is written, and then with numbers.
enum class FormulaForm : std::uint8_t { full, numbers_only };

/// Returns one line for each formula, with the names padded to line up.
std::vector<Spans> formula_lines(const Pen& pen, const std::vector<Formula>& formulas, FormulaForm form);

/// Fits an explanation into `box`: its title, its formulas with the thread's numbers in them, and its verdict.
void draw_inspector(Pen& pen, const Explanation& explanation, Box box);

/// Writes an explanation from the top of `box`, in as many lines as it takes. Returns their height.
double draw_explanation(Pen& pen, const Explanation& explanation, const Box& box);

}  // namespace gridscope
