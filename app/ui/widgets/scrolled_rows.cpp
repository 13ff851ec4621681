#include "app/ui/widgets/scrolled_rows.hpp"

#include <imgui.h>

#include <algorithm>

namespace gridscope::ui {

ScrolledRows::ScrolledRows(Widgets& widgets, const char* id, const Box& box, Count count, double row_height)
    : box_(box), count_(count), row_height_(row_height), top_(widgets.begin_child(id, box).y) {
  const Box past_the_last = box_of(count);
  clicked_ = widgets.area(id, {box.left, top_, past_the_last.right, past_the_last.top});
  const double row = (widgets.painter.units(ImGui::GetMousePos()).y - top_) / row_height;
  if (ImGui::IsItemHovered() && row >= 0 && row < real(count)) hovered_ = static_cast<Count>(row);
}

ScrolledRows::~ScrolledRows() { ImGui::EndChild(); }

Range ScrolledRows::visible() const {
  const auto row_at = [&](double y) { return static_cast<Count>((y - top_) / row_height_); };
  return {std::max<Count>(row_at(box_.top), 0), std::min(row_at(box_.bottom) + 1, count_)};
}

Box ScrolledRows::box_of(Count row) const {
  constexpr double scroll_bar_width = 10;
  const double top = top_ + real(row) * row_height_;
  return {box_.left, top, box_.right - scroll_bar_width, top + row_height_};
}

}  // namespace gridscope::ui
