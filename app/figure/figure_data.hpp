#pragma once

#include <memory>
#include <vector>

#include "app/analysis/report.hpp"
#include "app/figure/array_image.hpp"
#include "app/figure/block_memory.hpp"
#include "app/figure/plane/thread_plane.hpp"
#include "app/figure/view_analyses.hpp"

namespace gridscope {

/// The mapping view chooses one of these drawings to suit the launch.
enum class Drawing : std::uint8_t {
  /// The threads are in a row, and each has an arrow to its place in the arrays.
  arrows,
  /// The threads are in a row, between the arrays that they read and those that they write.
  flow,
  /// The threads and one array are side by side.
  image,
  /// The threads and several arrays each have their own shape.
  several_arrays,
  volume,
  /// Each block is a card with the lines that its threads print.
  lines,
};

/// The planes are a record's threads and global arrays as cells. Making them takes a pass over the record, so it is
/// done once, away from the window's thread.
struct Planes {
  Drawing drawing = Drawing::arrows;
  Plane threads;
  /// These are the main array and all that the kernel touches, in the launch's order.
  std::vector<ShownArray> arrays;
  std::vector<ArrayImage> images;
  /// This code has the bits of all cells together.
  CellCode kinds = 0;
};

/// A figure is drawn from this data. Only one thread at a time may draw from it.
struct FigureData {
  Trace trace;
  Report report;
  std::shared_ptr<const Planes> planes;
  ViewAnalyses analyses;

  /// These two are caches. Each takes a pass over the detail, and the window asks for the same in every frame.
  mutable std::shared_ptr<const BlockMemory> last_memory;
  mutable std::vector<std::pair<Item, std::vector<Visitor>>> last_visitors;

  const Launch& launch() const { return *trace.launch; }
  /// These two return null for a kernel without arrays.
  const Array* main_array() const;
  const ShownArray* main_shown() const;
  std::shared_ptr<const BlockMemory> memory_of(Count block) const;
  /// Returns the inputs, the block's shared arrays, then the outputs.
  std::vector<const ShownArray*> arrays_with(const BlockMemory& memory) const;

  /// Returns the thread's writes to the main array, or its reads if it has no writes. The thread must have detail.
  std::vector<Touch> targets_of(Count thread) const;
  Item item_of(Count thread, const Touch& touch) const;
  /// Returns nothing if the launch has no such element.
  std::optional<Location> location_of(const Item& item) const;
  /// Returns the threads with detail that touch an element.
  std::vector<Visitor> visitors_of(const Item& item) const;
};

Planes make_planes(const Trace& trace, const Report& report, const std::stop_token& stop = {});

inline FigureData make_figure_data(const Trace& trace, const Report& report) {
  return {trace, report, std::make_shared<const Planes>(make_planes(trace, report))};
}

/// Returns whether the recorded index variables equal each thread's position in the plane, so that the data's edge is a
/// box.
bool index_follows_position(const FigureData& figure_data);

}  // namespace gridscope
