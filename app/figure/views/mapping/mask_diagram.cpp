#include "app/figure/views/mapping/mask_diagram.hpp"

#include <fmt/format.h>

namespace gridscope {
namespace {

constexpr double mask_heading_height = 30;
constexpr double mask_row_height = 30;

BadMasks bad_masks_of(const FigureData& figure_data) {
  const Report& report = figure_data.report;
  return report.race_check && has(report.findings, FindingKind::bad_mask) ? report.race_check->watched.bad_masks
                                                                          : BadMasks();
}

std::string_view remark_on(BadMasks::Reason reason) {
  constexpr std::array remarks = {"the crossed lanes have no value to give", "the crossed lanes never come",
                                  "the crossed lanes are not in the mask"};
  return remarks[static_cast<std::size_t>(reason)];
}

}  // namespace

double mask_diagram_height(const FigureData& figure_data) {
  return bad_masks_of(figure_data).threads > 0 ? mask_heading_height + 3 * mask_row_height + part_gap + 6 : 0;
}

void draw_mask_diagram(ViewContext& context, Box box) {
  Pen& pen = context.pen;
  const BadMasks bad = bad_masks_of(context.figure_data);
  const Launch& launch = context.figure_data.launch();
  const std::string warp = fmt::format("warp {} of block {}", bad.thread % launch.block_size() / record::warp_size,
                                       launch.block_of(bad.thread));
  const std::string remark(remark_on(bad.reason));
  pen.heading(box.cut_top(mask_heading_height), fmt::format("The call on line {}", bad.line),
              {warp + ": " + remark, remark, warp});
  const std::array names = {std::string("lane"), fmt::format("mask {:#010x}", bad.mask), std::string("makes the call")};
  const Box left = box.cut_left(pen.width(Span{names[1]}, text_size::body) + 16);
  const double pitch = box.width() / record::warp_size;
  const auto middle_of = [&](int row) { return box.top + (row + 0.5) * mask_row_height; };
  for (int row = 0; row < std::ssize(names); ++row)
    pen.text({names[row], Font::sans, pen.theme.muted}, {left.left, middle_of(row)}, text_size::body);
  const cpu::LaneMask at_fault = bad.reason == BadMasks::Reason::caller_left_out ? bad.callers & ~bad.mask
                                 : bad.reason == BadMasks::Reason::lane_missing  ? bad.mask & ~bad.callers
                                                                                 : ~bad.callers;
  const CellCode hue = cell::hue(hue_of_block(launch, launch.block_of(bad.thread)));
  const int labelled = pitch >= pen.mono_width(3, text_size::label) ? 1 : 4;
  for (int lane = 0; lane < record::warp_size; ++lane) {
    const auto has_lane = [&](cpu::LaneMask lanes) { return (lanes & cpu::lane_bit(lane)) != 0; };
    const auto place = [&](int row) {
      return Box::around({box.left + (lane + 0.5) * pitch, middle_of(row)}, pitch, mask_row_height);
    };
    if (lane % labelled == 0)
      pen.text(pen.label(std::to_string(lane)), place(0).centre(), text_size::label, Align::centre);
    pen.single_cell(place(1), has_lane(bad.mask) ? hue : hue | cell::read_only, CellStyle::keys);
    pen.text({has_lane(bad.mask) ? "1" : "0", Font::mono, pen.theme.ink}, place(1).centre(), text_size::label,
             Align::centre);
    const CellCode presence = has_lane(bad.callers) ? hue : cell::filtered;
    pen.single_cell(place(2), has_lane(at_fault) ? cell::illegal | (presence & cell::filtered) : presence,
                    CellStyle::keys);
  }
}

}  // namespace gridscope
