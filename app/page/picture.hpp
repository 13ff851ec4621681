#pragma once

#include "app/figure/views.hpp"

namespace gridscope::page {

/// This is a view and its legend, laid out for a page. Its panels refer to its members, so it cannot be moved.
class Picture {
 public:
  /// `compared` may be null. The width is in CSS pixels, which are a figure's units.
  Picture(FigureData own, const FigureData* compared, View chosen, double width, const Fonts& fonts,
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
