#pragma once

#include <optional>
#include <vector>

#include "app/analysis/text/explanation.hpp"
#include "app/figure/layout.hpp"

namespace gridscope {

/// What lights up when the user points at a thread or an element.
struct Focus {
  /// The thread itself, or the element's owner.
  std::optional<Count> thread;
  /// Set where the story is an element's: one that no thread touched, or that several share.
  std::optional<Item> element;
  /// Other threads known to touch the element.
  std::vector<Visitor> others;
  /// Of the main array: the one pointed at, or the thread's.
  std::vector<Count> elements;
  /// Of all arrays, ascending in each.
  std::vector<Item> reads;
  std::vector<Item> writes;
};

/// With no item, or one that this launch does not have, the focus is on the launch's example thread.
Focus focus_on(const FigureData& figure_data, const std::optional<Item>& item);

/// The block whose shared memory a view shows.
Count block_in_view(const FigureData& figure_data, const View& view);

Explanation explanation_of(const FigureData& figure_data, const Focus& focus);

/// In each panel, rings around the thread and what it writes, and a tint on what it reads.
void draw_focus(Pen& pen, const Layout& layout, const Focus& focus, const Colour& colour);

}  // namespace gridscope
