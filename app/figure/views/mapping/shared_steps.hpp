// A block's shared memory is drawn as a row for each interval between barriers that changes it.
#pragma once

#include <map>
#include <vector>

#include "app/figure/parts/strip.hpp"
#include "app/figure/parts/thread_row.hpp"

namespace gridscope {

/// Returns the natural height of this many rows.
double steps_height(Count rows);

class SharedSteps {
 public:
  /// `strips` gives each shared array's columns. If there are fewer `rows` than steps, the last row is the last step.
  /// The names of the rows go between `left` and the box.
  SharedSteps(ViewContext& context, const BlockMemory& memory, std::vector<Strip> strips, const Box& box, double left,
              Count rows, double type_size);

  void draw(const ThreadRow& threads, PanelCells& panel_cells);
  /// Adds links from the last row to the elements of `output` that were written from it.
  void link_to(const Strip& output, PanelCells& panel_cells) const;

 private:
  Interval row(Count number) const;
  /// Returns nothing for an element that is folded away.
  std::optional<Box> cell(const Location& location, Count number) const;
  void draw_row(Count number, const std::vector<Transfer>& writes);
  void link_row(Count number, const std::vector<Transfer>& writes, const ThreadRow& threads,
                PanelCells& panel_cells) const;

  ViewContext& context_;
  const BlockMemory& memory_;
  std::vector<Strip> strips_;
  Box box_;
  double left_;
  Count rows_;
  double type_size_;
  double unit_;
  /// This holds the values that have been written so far.
  std::map<Location, std::optional<std::uint64_t>> contents_;
};

}  // namespace gridscope
