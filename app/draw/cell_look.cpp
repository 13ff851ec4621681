#include "app/draw/cell_look.hpp"

#include <bit>

namespace gridscope {
namespace {

/// A cell's look changes as its side reaches each of these lengths.
constexpr double side_for_lines = 3.5;
constexpr double side_for_marks = 5;
constexpr double side_for_labels = 13;
constexpr double side_for_pale_patterns = 18;
constexpr double side_in_field = 2;

/// Any mix of blocks gets one neutral colour. Different mixes side by side would show bands that mean nothing.
Swatch hue_of(CellCode code, const Theme& theme) {
  const auto& hues = theme.hues;
  if ((code & cell::any_hue) != cell::any_hue) return hues[std::countr_zero(code) % hue_count];
  const auto blend = [&](Colour Swatch::* part) {
    return mix(mix(hues[0].*part, hues[1].*part, 0.5), mix(hues[2].*part, hues[3].*part, 0.5), 0.5);
  };
  return {blend(&Swatch::pale), blend(&Swatch::strong)};
}

/// Returns the cell's fill, and the colour that its lines are mixed from.
Swatch swatch_of(CellCode code, const LatticeLook& look, const Theme& theme) {
  // A small cell has a stronger fill, or it would be hard to tell from its neighbours.
  const double roomy = std::clamp((look.side - 4) / 7, 0.0, 1.0);
  const auto strengthened = [&](const Swatch& swatch, double share) {
    return Swatch{mix(swatch.pale, swatch.strong, share), swatch.strong};
  };
  if ((code & cell::illegal) != 0) return strengthened(theme.illegal, 0.2 * (1 - roomy));
  if ((code & cell::unset) != 0) return strengthened(theme.illegal, 0.2 * (1 - roomy));
  if ((code & cell::divergent) != 0) {
    const bool pale = (code & cell::filtered) != 0 && look.style != CellStyle::field;
    return strengthened(theme.unwritten, pale ? 0.12 : std::lerp(0.55, 0.38, roomy));
  }
  if ((code & cell::filtered) != 0) return strengthened({theme.filtered.pale, theme.hatch}, 0.2 * (1 - roomy));
  if ((code & cell::unwritten) != 0) return theme.unwritten;
  Swatch hue = strengthened(hue_of(code, theme), (look.style == CellStyle::joined ? 0.06 : 0.17) * (1 - roomy));
  if ((code & cell::read_only) != 0) hue.pale = mix(hue.pale, theme.paper, std::lerp(0.45, 0.72, roomy));
  return hue;
}

}  // namespace

CellCode visible_code(CellCode code) {
  if ((code & (cell::illegal | cell::filtered | cell::unwritten | cell::divergent | cell::unset)) != 0)
    return code & ~(cell::any_hue | cell::read_only);
  return std::popcount<unsigned>(code & cell::any_hue) > 1 ? code | cell::any_hue : code;
}

LatticeLook::LatticeLook(const Cells& cells)
    : style(cells.style),
      side(style == CellStyle::field ? side_in_field
                                     : std::min(cells.columns.front().length(), cells.rows.front().length())),
      apart(style == CellStyle::keys || (style == CellStyle::tiles && side >= side_for_labels)),
      gap(apart                                                 ? 2 * std::clamp(side * 0.04, 0.6, 1.5)
          : style == CellStyle::tiles && side >= side_for_lines ? 0.8
                                                                : 0),
      radius(apart ? std::min(side * 0.14, 5.0) : 0),
      outline_width(apart                                                  ? 0.9
                    : style == CellStyle::joined && side >= side_for_lines ? 0.8
                                                                           : 0),
      period(side >= side_for_pale_patterns ? 8 : 6),
      dot_spacing(period * 0.75),
      marks_repeat(side < side_for_marks),
      cross_arm(side >= side_for_labels ? std::clamp(side * 0.09, side >= 17 ? 2.4 : 1.6, 7.0) : side * 0.22),
      cross_inset(side >= side_for_labels ? cross_arm + std::clamp(side * 0.1, 1.2, 3.0) : 0),
      wedge_side(marks_repeat ? 4.5 : std::clamp(side * 0.34, std::min(5.5, side * 0.65), 26.0)),
      underline_height(marks_repeat ? pen_width : std::clamp(side * 0.13, 1.3, 10.0)) {}

CellLook LatticeLook::of(CellCode code, const Theme& theme) const {
  const auto has = [&](CellCode kind) { return (code & kind) != 0; };
  const auto [fill, line] = swatch_of(code, *this, theme);
  const bool plain_tile = style == CellStyle::tiles && has(cell::any_hue) && !has(cell::read_only);
  CellLook look{.fill = fill, .pattern = mix(fill, line, side >= side_for_pale_patterns ? 0.5 : 0.85)};
  if (outline_width > 0 && !plain_tile) look.outline = mix(fill, line, has(cell::read_only) ? 0.42 : 0.6);
  if (has(cell::filtered)) look.marks = cell_mark::rising_lines;
  if (has(cell::unset)) look.marks = cell_mark::dots;
  if (has(cell::illegal))
    look.marks = marks_repeat ? cell_mark::rising_lines | cell_mark::falling_lines : cell_mark::cross;
  if (code == cell::unwritten) look.marks = cell_mark::dots;
  if (has(cell::several)) look.marks |= cell_mark::wedge;
  if (has(cell::stray)) look.marks |= cell_mark::underline;
  return look;
}

}  // namespace gridscope
