#pragma once

#include <memory>
#include <vector>

#include "app/analysis/report.hpp"
#include "app/figure/block_memory.hpp"
#include "app/figure/plane/thread_plane.hpp"
#include "app/figure/view_analyses.hpp"

namespace gridscope {

/// Which drawing suits a launch.
enum class Drawing : std::uint8_t {
  /// A row of threads, each with an arrow to its place in the arrays.
  arrows,
  /// A row of threads between what it reads and what it writes.
  flow,
  /// Threads and one array, side by side.
  image,
  /// Threads and several arrays, each in its own shape.
  several_arrays,
  volume,
  /// Blocks, and the lines that their threads print.
  lines,
};

/// A record's threads and global arrays as cells. Making them takes a pass over the record, so it is done once, away
/// from the window's thread.
struct Planes {
  Drawing drawing = Drawing::arrows;
  Plane threads;
  /// The main array, and all that the kernel touches, in the launch's order.
  std::vector<ShownArray> arrays;
  /// All the kinds of cell that there are.
  CellCode kinds = 0;
};

/// What a figure is drawn from. Only one thread at a time may draw from it.
struct FigureData {
  Trace trace;
  Report report;
  std::shared_ptr<const Planes> planes;
  ViewAnalyses analyses;

  /// Each takes a pass over the detail, and the window asks for the same in frame after frame.
  mutable std::shared_ptr<const BlockMemory> last_memory;
  mutable std::vector<std::pair<Item, std::vector<Visitor>>> last_visitors;

  const Launch& launch() const { return *trace.launch; }
  /// Null for a kernel without arrays.
  const Array* main_array() const;
  const ShownArray* main_shown() const;
  std::shared_ptr<const BlockMemory> memory_of(Count block) const;
  /// The inputs, the block's shared arrays, then the outputs.
  std::vector<const ShownArray*> arrays_with(const BlockMemory& memory) const;

  /// The array's accesses by this thread, if its detail is at hand: the writes, or if there are none the reads.
  std::vector<Touch> targets_of(Count thread) const;
  Item item_of(Count thread, const Touch& touch) const;
  /// Empty if the launch has no such element.
  std::optional<Location> location_of(const Item& item) const;
  /// The threads with detail that touch an element.
  std::vector<Visitor> visitors_of(const Item& item) const;
};

Planes make_planes(const Trace& trace, const Report& report, const std::stop_token& stop = {});

inline FigureData make_figure_data(const Trace& trace, const Report& report) {
  return {trace, report, std::make_shared<const Planes>(make_planes(trace, report))};
}

/// Whether the recorded index variables equal each thread's position in the plane, so that the data's edge is a box.
bool index_follows_position(const FigureData& figure_data);

}  // namespace gridscope
