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

/// A part of a figure that can be pointed at.
class Panel {
 public:
  explicit Panel(const Box& area) : box(area) {}
  virtual ~Panel() = default;

  const Box box;

  virtual std::optional<Item> pick(const Point& at) const = 0;
  /// The outline of the item's cell, or of the one that stands for it. Empty if neither is in this panel or in view.
  virtual std::vector<Point> outline(const Item& item) const = 0;
  /// Whether the item is behind something, or cut away.
  virtual bool hides(const Item& /*item*/) const { return false; }

  /// Draws what this panel has to say of the focus beyond the rings around its cells.
  virtual void emphasise(Pen& /*pen*/, const Focus& /*focus*/, const Colour& /*colour*/) const {}

  /// The rest is for a panel that can be zoomed.
  virtual std::optional<CameraId> camera_id() const { return std::nullopt; }
  /// The camera after zooming by `factor` about `anchor`, then moving the picture by `shift`.
  virtual Camera moved(const Point& /*anchor*/, double /*factor*/, const Point& /*shift*/) const { return {}; }
  /// A camera close enough to read the item's cell, if this panel holds it.
  virtual std::optional<Camera> showing(const Item& /*item*/) const { return std::nullopt; }
};

/// A part of a figure that a click on changes the launch or the view.
struct Button {
  std::string id;
  Box box;
  std::function<void(Slide&)> press;
};

/// A figure, and what it takes to interact with it.
struct Layout {
  Figure figure;
  std::vector<std::unique_ptr<Panel>> panels;
  std::vector<Button> buttons;
  /// A panel of threads, and one of elements to its right, to draw a line between.
  std::optional<std::pair<std::size_t, std::size_t>> linked;
  /// The blocks whose detail the figure shows, or would if the trace had it.
  std::vector<Count> wanted_blocks;
  /// The same for a pinned launch.
  std::vector<Count> pinned_blocks;
  Arrangement arrangement;

  const Panel* panel_at(const Point& at) const {
    const auto found = std::ranges::find_if(panels, [&](const auto& panel) { return panel->box.contains(at); });
    return found == panels.end() ? nullptr : found->get();
  }
};

/// What the functions that lay out a view work with.
struct ViewContext {
  const FigureData& figure_data;
  const View& view;
  Layout& layout;
  Pen pen;
  /// False for a page, which has no hints and no controls.
  bool interactive = true;
  /// Left of a one-dimensional picture, for the names of its rows.
  double row_label_width = 100;

  void button(std::string id, const Box& box, std::function<void(Slide&)> press) {
    layout.buttons.push_back({std::move(id), box, std::move(press)});
  }
  std::string hint(const char* text) const { return interactive ? text : ""; }
};

inline constexpr double heading_height = 30;
/// Kept free under a volume, for its controls.
inline constexpr double volume_controls_height = 30;

/// Below this width, as in one column of a page, panels go one under another.
inline constexpr double narrow_width = 520;

/// The drawing that suits the launch.
void draw_mapping(ViewContext& context, const Box& box);
/// What it would like on a page that may be as long as it needs.
double mapping_height(const FigureData& figure_data, double width);

}  // namespace gridscope
