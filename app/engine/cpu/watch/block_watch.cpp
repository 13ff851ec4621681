#include "app/engine/cpu/watch/block_watch.hpp"

namespace gridscope::cpu {

BlockWatch::BlockWatch(const Launch& launch, const WorkerMemory& memory, LaunchShadow& launch_shadow,
                       Observer& observer, WatchRecord& found)
    : launch_shadow_(launch_shadow), observer_(observer.new_block_observer()), found_(found) {
  for (const Array& array : launch.arrays) {
    const ArrayView& view = memory[array.region];
    const Count bytes = view.thread_stride > 0 ? view.thread_stride * launch.block_size() : view.bytes;
    by_region_[array.region] = view.paged != nullptr
                                   ? launch_shadow.of(array.region)
                                   : &own_.emplace_back(array, ZeroedArray<ByteState>(bytes, Density::sparse), true);
  }
}

void BlockWatch::begin(Count block) {
  for (ArrayShadow& shadow : own_) {
    if (shadow.array.region != record::stack_region) std::ranges::fill(shadow.states.span(), as_at_start);
  }
  skips_.clear();
  is_split_ = false;
  observer_->begin(block);
}

void BlockWatch::barrier(std::span<const BarrierWait> waits) {
  observer_->barrier();
  const std::vector<std::pair<Range, Count>> skips = std::exchange(skips_, {});
  if (is_split_ || waits.empty()) return;
  const auto skip = std::ranges::find_if(skips, [&](const std::pair<Range, Count>& each) {
    return std::cmp_less(each.first.begin, waits[0].position) && std::cmp_less(waits[0].position, each.first.end);
  });
  if (waits.size() < 2 && skip == skips.end()) return;
  is_split_ = true;
  SplitBlocks split{1, {{{waits[0].first_thread, waits[0].line}}}};
  split.threads[1] = waits.size() > 1 ? BarrierPlace{waits[1].first_thread, waits[1].line} : BarrierPlace{skip->second};
  if (waits.size() > 1) std::ranges::sort(split.threads, {}, &BarrierPlace::thread);
  found_.add(split);
}

}  // namespace gridscope::cpu
