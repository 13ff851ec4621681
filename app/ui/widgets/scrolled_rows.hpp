#pragma once

#include <optional>

#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// Scrolls rows of one height in a box. Whatever is drawn while this object lives is clipped to the box.
class ScrolledRows {
 public:
  ScrolledRows(Widgets& widgets, const char* id, const Box& box, Count count, double row_height);
  ~ScrolledRows();
  ScrolledRows(const ScrolledRows&) = delete;
  ScrolledRows& operator=(const ScrolledRows&) = delete;

  Range visible() const;
  /// A row's box leaves out the scroll bar.
  Box box_of(Count row) const;
  std::optional<Count> hovered() const { return hovered_; }
  std::optional<Count> clicked() const { return clicked_ ? hovered_ : std::nullopt; }

 private:
  Box box_;
  Count count_;
  double row_height_;
  /// This is the top of the first row, which may have scrolled out of the box.
  double top_;
  std::optional<Count> hovered_;
  bool clicked_ = false;
};

}  // namespace gridscope::ui
