#pragma once

#include <memory>
#include <optional>

#include "app/figure/focus.hpp"
#include "app/figure/layout.hpp"
#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// The picture, with pointing, zooming, panning and orbiting.
class Canvas {
 public:
  void show(Widgets& widgets, Workspace& workspace, const Box& box);

  const Layout& layout() const { return layout_; }
  /// Whether a camera is on its way somewhere, and needs more frames.
  bool moving() const { return zoom_ || flight_ || fade_; }

 private:
  /// Zoom that the wheel has asked for and that is still to come.
  struct Zoom {
    Point anchor;
    double octaves;
  };
  /// From one stage of a build-up to the next.
  struct Fade {
    Figure from;
    double progress;
  };
  struct Flight {
    decltype(View::cameras) from;
    decltype(View::cameras) to;
    double progress;
  };

  void refresh(const Widgets& widgets, const Workspace& workspace, const Box& box);
  void take_pointer(Widgets& widgets, Workspace& workspace, const Panel& panel, std::size_t number);
  void take_requests(Workspace& workspace);
  void animate(View& view);
  void move_camera(View& view, const Point& anchor, double factor, const Point& shift) const;

  /// The layout, and what it was made from. It points into the picture.
  std::shared_ptr<const FigureData> figure_data_;
  std::shared_ptr<const FigureData> pinned_;
  View view_;
  Box box_;
  /// Tells the theme that was drawn with. The one chosen can change in mid-frame.
  Colour ink_;
  Layout layout_;

  std::optional<Fade> fade_;
  std::optional<Zoom> zoom_;
  std::optional<Flight> flight_;
};

}  // namespace gridscope::ui
