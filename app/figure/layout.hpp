#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "app/draw/pen.hpp"
#include "app/figure/figure_data.hpp"
#include "app/scene/view.hpp"

namespace gridscope {

struct Focus;

/// A panel is a part of a figure that the user can point at.
class Panel {
 public:
  explicit Panel(const Box& area) : box(area) {}
  virtual ~Panel() = default;

  const Box box;

  virtual std::optional<Item> pick(const Point& at) const = 0;
  /// Returns the outline of the cell that holds the item. The outline is empty if the panel does not show that cell.
  virtual std::vector<Point> outline(const Item& item) const = 0;
  /// Returns whether the item is behind something, or cut away.
  virtual bool hides(const Item& /*item*/) const { return false; }

  /// Draws what this panel adds to the focus, besides the rings around its cells.
  virtual void emphasise(Pen& /*pen*/, const Focus& /*focus*/, const Colour& /*colour*/) const {}

  /// Only a panel that can be zoomed overrides the rest.
  virtual std::optional<CameraId> camera_id() const { return std::nullopt; }
  /// Returns the camera after a zoom by `factor` about `anchor` and a move by `shift`.
  virtual Camera moved(const Point& /*anchor*/, double /*factor*/, const Point& /*shift*/) const { return {}; }
  /// Returns a camera close enough to read the item's cell, if this panel holds it.
  virtual std::optional<Camera> showing(const Item& /*item*/) const { return std::nullopt; }
};

inline std::vector<Point> corners_of(const Box& box) {
  const std::array<Point, 4> corners = box.corners();
  return {corners.begin(), corners.end()};
}

/// A click on a button changes the launch or the view.
struct Button {
  std::string id;
  Box box;
  std::function<void(Slide&)> press;
};

/// A layout is a figure together with the parts of it that take the pointer.
struct Layout {
  Figure figure;
  std::vector<std::unique_ptr<Panel>> panels;
  std::vector<Button> buttons;
  /// The focus draws a line between these two panels. The first holds threads, and the second, to its right, elements.
  std::optional<std::pair<std::size_t, std::size_t>> linked;
  /// The figure shows the detail of these blocks, or would if the trace had it.
  std::vector<Count> wanted_blocks;
  /// The figure wants the detail of these blocks of the pinned launch.
  std::vector<Count> pinned_blocks;
  Arrangement arrangement;

  const Panel* panel_at(const Point& at) const {
    const auto found = std::ranges::find_if(panels, [&](const auto& panel) { return panel->box.contains(at); });
    return found == panels.end() ? nullptr : found->get();
  }
};

/// A page has no hints and no controls, and a thumbnail has no sentences either.
enum class Medium : std::uint8_t { window, page, thumbnail };

/// Every function that lays out a view works with this context.
struct ViewContext {
  const FigureData& figure_data;
  const View& view;
  Layout& layout;
  Pen pen;
  Medium medium = Medium::window;
  /// The names of the rows take this width, left of a one-dimensional picture.
  double row_label_width = 100;

  void button(std::string id, const Box& box, std::function<void(Slide&)> press) {
    layout.buttons.push_back({std::move(id), box, std::move(press)});
  }
  std::string hint(const char* text) const { return medium == Medium::window ? text : ""; }
};

/// This height is kept free under a volume, for its controls.
inline constexpr double volume_controls_height = 30;

/// Below this width, as in one column of a page, panels go one under another.
inline constexpr double narrow_width = 520;

}  // namespace gridscope
