#include "app/figure/parts/legend.hpp"

#include <algorithm>

namespace gridscope {
namespace {

constexpr double row_height = 26;
constexpr double swatch = 19;
constexpr double width_of_all_entries = 1040;

struct Entry {
  CellCode kind;
  std::vector<CellCode> samples;
  std::string text;
};

std::vector<Entry> entries_for(const FigureData& figure_data, const std::string& by_block) {
  const Counts& counts = figure_data.report.counts;
  const bool all_outside =
      counts.threads([](record::ThreadFlags flags) { return is_filtered(flags) && !is_out_of_bounds(flags); }).count ==
      0;
  bool unread = false;
  bool unwritten = false;
  for (const ShownArray& shown : figure_data.planes->arrays) {
    if ((shown.kinds & cell::unwritten) != 0) (shown.is_input() ? unread : unwritten) = true;
  }
  const CellCode blue = cell::hue(0);
  return {
      {cell::any_hue, {blue, cell::hue(1), cell::hue(2)}, by_block},
      {cell::read_only, {blue | cell::read_only}, "only read"},
      {cell::filtered, {cell::filtered}, all_outside ? "out of bounds, filtered" : "filtered"},
      {cell::stray, {blue | cell::stray}, "out of bounds, yet runs"},
      {cell::illegal, {cell::illegal}, "illegal access"},
      {cell::unset, {cell::unset}, "never set, or made from that"},
      {cell::several,
       {blue | cell::several},
       has(figure_data.report.findings, FindingKind::race) ? "threads race on it" : "written by several"},
      {cell::unwritten,
       {cell::unwritten},
       !unread     ? "never written"
       : unwritten ? "never written, or read"
                   : "never read"},
  };
}

}  // namespace

double legend_height(double width) { return row_height * std::ceil(width_of_all_entries / std::max(width, 300.0)); }

Legend mapping_legend(const Pen& pen, const FigureData& figure_data, CellCode kinds) {
  Legend legend;
  for (Entry& entry : entries_for(figure_data, "active, " + pen.tinted_by("block"))) {
    if ((entry.kind & kinds) != 0) legend.push_back({std::move(entry.samples), std::move(entry.text)});
  }
  return legend;
}

double draw_legend(Pen& pen, const Legend& legend, const Box& box) {
  constexpr double spacing = 24;
  constexpr double indent = 8;
  std::vector<std::pair<LegendEntry, Point>> placed;
  Point at{box.left, 0};
  for (const LegendEntry& entry : legend) {
    const double width =
        swatch * real(std::ssize(entry.samples)) + indent + pen.width(Span{entry.text}, text_size::body);
    if (at.x > box.left && at.x + width > box.right) at = {box.left, at.y + row_height};
    placed.emplace_back(entry, at);
    at.x += width + spacing;
  }
  for (auto& [entry, corner] : placed) {
    Point centre{corner.x + swatch / 2, box.bottom - at.y + corner.y - row_height / 2};
    for (const CellCode sample : entry.samples) {
      pen.single_cell(Box::around(centre, swatch, swatch), sample, CellStyle::keys);
      centre.x += swatch;
    }
    pen.text({entry.text, Font::sans, pen.theme.muted}, {centre.x - swatch / 2 + indent, centre.y}, text_size::body);
  }
  return at.y + row_height;
}

}  // namespace gridscope
