#pragma once

#include "app/figure/views.hpp"

namespace gridscope::page {

/// A picture has this width. It keeps to the height where it can, and leaves part of that for its explanation. Both are
/// in CSS pixels, which are a figure's units.
struct Room {
  double width;
  std::optional<double> height;
  bool operator==(const Room&) const = default;
};

/// This is a view and its legend, laid out for a page. Its panels refer to its members, so it cannot be moved.
class Picture {
 public:
  /// `compared` may be null.
  Picture(FigureData own, const FigureData* compared, View chosen, const Room& room, const Fonts& fonts,
          const Theme& colours);
  Picture(const Picture&) = delete;
  Picture& operator=(const Picture&) = delete;

  const FigureData figure_data;
  const std::optional<FigureData> pinned;
  const Theme& theme;

  const FigureData* pinned_data() const { return pinned ? &*pinned : nullptr; }
  const Layout& layout() const { return layout_; }
  Point size() const { return size_; }
  /// Returns the view with the choices that a comparison makes for it.
  View shown_view() const;
  std::optional<Item> item_at(const Point& at) const;

 private:
  View view_;
  Layout layout_;
  Point size_;
};

/// Returns what stands inside the `svg` element that shows the figure.
std::string shapes_of(Figure figure, const Fonts& fonts, const Theme& theme);

}  // namespace gridscope::page
