#pragma once

#include <memory>
#include <optional>

#include "app/figure/focus.hpp"
#include "app/figure/layout.hpp"
#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Shows the picture, and lets the user point, zoom, pan and orbit.
class Canvas {
 public:
  void show(const Context& context, const Box& box);

  const Layout& layout() const { return layout_; }
  bool moving() const { return zoom_ || flight_ || fade_; }

  /// These start to move the cameras when the canvas is next shown.
  void reveal(const Item& item) { wanted_.item = item; }
  void zoom(int octaves) { wanted_.octaves = octaves; }
  void fit() { wanted_.fit = true; }
  void stop_moving();

 private:
  struct WantedMove {
    std::optional<Item> item;
    int octaves = 0;
    bool fit = false;
  };
  /// The wheel has asked for this zoom, and it is still to come.
  struct Zoom {
    Point anchor;
    double octaves;
  };
  /// A fade goes from one stage of a build-up to the next.
  struct Fade {
    Figure from;
    double progress;
  };
  struct Flight {
    decltype(View::cameras) from;
    decltype(View::cameras) to;
    double progress;
  };

  void refresh(const Context& context, const View& view, const Box& box);
  void take_pointer(const Context& context, View& view, const Panel& panel, std::size_t number);
  void start_wanted_move(const View& view);
  void animate(View& view);
  void move_camera(View& view, const Point& anchor, double factor, const Point& shift) const;

  /// The layout was made from these values, and it points into the figures' data.
  std::shared_ptr<const FigureData> figure_data_;
  std::shared_ptr<const FigureData> pinned_;
  View view_;
  Box box_;
  /// The ink colour tells the themes apart.
  Colour ink_;
  Layout layout_;

  WantedMove wanted_;
  std::optional<Fade> fade_;
  std::optional<Zoom> zoom_;
  std::optional<Flight> flight_;
};

}  // namespace gridscope::ui
