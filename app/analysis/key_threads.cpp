#include "app/analysis/key_threads.hpp"

namespace gridscope {
namespace {

/// Adds the group's ends and their outer neighbours, where those are in [0, end) and new.
void add_ends(const Group& group, Count end, std::vector<Count>& keys) {
  if (group.count == 0) return;
  for (const Count number : {group.first, group.first - 1, group.last, group.last + 1}) {
    if (number >= 0 && number < end && std::ranges::count(keys, number) == 0) keys.push_back(number);
  }
}

}  // namespace

std::vector<Count> key_threads(const Trace& trace, const Counts& counts) {
  const Count threads = trace.launch->threads();
  std::vector<Count> keys;
  for (const ThreadTest test : {is_illegal, is_stray, is_filtered, is_out_of_bounds, is_active}) {
    add_ends(counts.threads(test), threads, keys);
  }
  return keys;
}

std::vector<Count> key_elements(const Array& array, const ArrayCounts& counts) {
  std::vector<Count> keys;
  for (const Group& group :
       {Group{array.elements(), 0, array.elements() - 1}, counts.unwritten, counts.multi_written}) {
    add_ends(group, array.elements(), keys);
  }
  add_ends(counts.overrun, counts.overrun.last + 1, keys);
  return keys;
}

}  // namespace gridscope
