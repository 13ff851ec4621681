#include "app/analysis/landmarks.hpp"

namespace gridscope {
namespace {

/// Adds the group's ends and their outer neighbours, where those are in [0, end) and new.
void add_ends(const Group& group, Count end, std::vector<Count>& landmarks) {
  if (group.count == 0) return;
  for (const Count number : {group.first, group.first - 1, group.last, group.last + 1}) {
    if (number >= 0 && number < end && std::ranges::count(landmarks, number) == 0) landmarks.push_back(number);
  }
}

}  // namespace

std::vector<Count> landmark_threads(const Trace& trace, const Counts& counts) {
  const Count threads = trace.launch->threads();
  std::vector<Count> landmarks;
  for (const ThreadTest test : {is_illegal, is_stray, is_filtered, is_out_of_bounds, is_active}) {
    add_ends(counts.threads(test), threads, landmarks);
  }
  return landmarks;
}

std::vector<Count> landmark_elements(const Array& array, const ArrayCounts& counts) {
  std::vector<Count> landmarks;
  for (const Group& group :
       {Group{array.elements(), 0, array.elements() - 1}, counts.unwritten, counts.multi_written}) {
    add_ends(group, array.elements(), landmarks);
  }
  add_ends(counts.overrun, counts.overrun.last + 1, landmarks);
  return landmarks;
}

}  // namespace gridscope
