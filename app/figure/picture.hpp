#pragma once

#include <memory>

#include "app/analysis/report.hpp"
#include "app/figure/plane.hpp"

namespace gridscope {

/// A record's threads and its main array as cells. Making them takes a pass over the record, so it is done once, away
/// from the window's thread.
struct Planes {
  Plane threads;
  /// The array, then the places past its end that threads tried to reach.
  Plane data;
  /// All the kinds of cell that there are.
  CellCode kinds = 0;
};

/// What a figure is drawn from.
struct Picture {
  Trace trace;
  Report report;
  std::shared_ptr<const Planes> planes;

  const Launch& launch() const { return *trace.launch; }
  /// Null for a kernel without arrays.
  const Array* main_array() const;
  /// The array's accesses by this thread, if its detail is at hand: the writes, or if there are none the reads.
  std::vector<Touch> targets_of(Count thread) const;
};

Planes make_planes(const Trace& trace, const Counts& counts);

inline Picture make_picture(const Trace& trace, const Report& report) {
  return {trace, report, std::make_shared<const Planes>(make_planes(trace, report.counts))};
}

/// Whether the launch is a row of blocks of a row of threads, which is wrapped like text.
bool is_linear(const Launch& launch);
int hue_of_block(const Launch& launch, Count block);
CellCode code_of_thread(record::ThreadFlags flags, int hue);

/// Whether the recorded index variables equal each thread's position in the plane, so that the data's edge is a box.
bool index_follows_position(const Picture& picture);

}  // namespace gridscope
