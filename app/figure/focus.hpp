#pragma once

#include <optional>
#include <vector>

#include "app/analysis/text/explanation.hpp"
#include "app/figure/layout.hpp"

namespace gridscope {

/// The focus is what lights up when the user points at a thread or an element.
struct Focus {
  /// This is the thread that is pointed at, or the element's owner.
  std::optional<Count> thread;
  /// This is set if the element itself is explained, because no thread touched it or several threads share it.
  std::optional<Item> element;
  /// These threads are also known to touch the element.
  std::vector<Visitor> others;
  /// These elements of the main array are pointed at, or belong to the thread.
  std::vector<Count> elements;
  /// These two lists cover all arrays, and are sorted by array and number.
  std::vector<Item> reads;
  std::vector<Item> writes;
};

/// With no item, or one that this launch does not have, the focus is on the launch's example thread.
Focus focus_on(const FigureData& figure_data, const std::optional<Item>& item);

/// Returns the block whose shared memory a view shows.
Count block_in_view(const FigureData& figure_data, const View& view);

Explanation explanation_of(const FigureData& figure_data, const Focus& focus);

/// Draws rings around the thread and what it writes, and tints what it reads, in every panel.
void draw_focus(Pen& pen, const Layout& layout, const Focus& focus, const Colour& colour);

}  // namespace gridscope
