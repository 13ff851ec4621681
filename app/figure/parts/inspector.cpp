#include "app/figure/parts/inspector.hpp"

#include <fmt/format.h>

namespace gridscope {
namespace {

double size_for(const Pen& pen, const std::vector<Spans>& lines, double size, double room) {
  for (const Spans& line : lines) size = pen.size_to_fit(line, size, room);
  return size;
}

}  // namespace

std::vector<Spans> formula_lines(const Pen& pen, const std::vector<Formula>& formulas, FormulaForm form) {
  std::size_t name_length = 0;
  for (const Formula& formula : formulas) name_length = std::max(name_length, formula.name.size());
  std::vector<Spans> lines;
  for (const Formula& formula : formulas) {
    Sentence line = {{fmt::format("{:{}} = ", formula.name, name_length)}};
    for (const Sentence* part : {form == FormulaForm::full ? &formula.as_written : nullptr, &formula.with_numbers}) {
      if (part == nullptr || part->empty()) continue;
      line.insert(line.end(), part->begin(), part->end());
      line.push_back({" = "});
    }
    lines.push_back(pen.spans(line, Font::mono));
    lines.back().push_back({formula.value, Font::mono_bold, pen.theme.ink});
  }
  return lines;
}

double draw_explanation(Pen& pen, const Explanation& explanation, const Box& box) {
  constexpr double size = text_size::body;
  constexpr std::size_t any_lines = 99;
  Box rest = box;
  rest.top += pen.paragraph({{explanation.title, Font::sans_bold, pen.theme.ink}}, rest, size + 1, any_lines) + 3;
  const std::vector<Spans> lines = formula_lines(pen, explanation.formulas, FormulaForm::full);
  const double formula_size = std::max(size_for(pen, lines, size, box.width() - 1), 11.5);
  for (const Spans& line : lines) rest.top += pen.paragraph(line, rest, formula_size, any_lines);
  rest.top += 4;
  return rest.top + pen.paragraph(pen.spans(explanation.verdict, Font::sans), rest, size, any_lines) - box.top;
}

void draw_inspector(Pen& pen, const Explanation& explanation, Box box) {
  constexpr double leading = 1.32;
  constexpr double smallest_readable = 11;
  pen.paragraph({{explanation.title, Font::sans_bold, pen.theme.ink}}, box.cut_top(26), text_size::heading, 1);
  const Spans verdict = pen.spans(explanation.verdict, Font::sans);
  const bool one_line = pen.size_to_fit(verdict, 17, box.width()) >= 14.5;
  const bool three_lines = !one_line && pen.wrapped(verdict, 13, box.width()).size() > 2 && box.height() > 100;
  struct Setting {
    double height;
    double size;
    std::size_t lines;
  };
  const Setting setting = one_line ? Setting{23, 17, 1} : three_lines ? Setting{52, 13.5, 3} : Setting{38, 15, 2};
  pen.paragraph(verdict, explanation.formulas.empty() ? box : box.cut_bottom(setting.height), setting.size,
                setting.lines);
  if (explanation.formulas.empty()) return;

  box.bottom -= 4;
  std::vector<Formula> formulas = explanation.formulas;
  formulas.resize(
      std::min(formulas.size(), static_cast<std::size_t>(std::max(box.height() / smallest_readable / leading, 1.0))));
  const double count = real(std::ssize(formulas));
  const double largest = std::min(count > 1 ? 18.0 : 23.0, box.height() / count / leading);
  std::vector<Spans> lines = formula_lines(pen, formulas, FormulaForm::full);
  if (size_for(pen, lines, largest, box.width()) < std::min(smallest_readable, largest))
    lines = formula_lines(pen, formulas, FormulaForm::numbers_only);
  // A formula that is still too long gives only its value.
  for (Spans& line : lines) {
    if (pen.size_to_fit(line, largest, box.width()) < std::min(smallest_readable, largest) - 1)
      line = {line.front(), line.back()};
  }
  const double size = size_for(pen, lines, largest, box.width());
  double y = box.centre().y - size * leading * (count - 1) / 2;
  for (Spans& line : lines) {
    pen.add(Text{std::move(line), {box.left, y}, size});
    y += size * leading;
  }
}

}  // namespace gridscope
