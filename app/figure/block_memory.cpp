#include "app/figure/block_memory.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "app/base/limits.hpp"
#include "app/figure/plane/thread_plane.hpp"

namespace gridscope {
namespace {

using record::Access;
using record::Space;

/// A sum over a whole row would have too many arrows to read.
constexpr std::size_t most_sources = 6;

struct Use {
  Count thread;
  Touch touch;
};

void apply(const Use& use, CellCode hue, const Array& array, ShownArray& shown) {
  const Touch& touch = use.touch;
  shown.read = shown.read || !touch.writes();
  if (touch.writes()) shown.write = std::max(shown.write, touch.site.access);
  if (touch.element < 0 || touch.element >= array.elements() + max_block_size) return;
  if (touch.element >= std::ssize(shown.elements)) shown.elements.resize(touch.element + 1, {0});
  BlockElement& element = shown.elements[touch.element];
  const bool was_written = (element.code & cell::any_hue) != 0 && (element.code & cell::read_only) == 0;
  if (!element.owner || (touch.writes() && !was_written)) element.owner = use.thread;
  element.code = !touch.performed ? cell::illegal : touch.writes() || was_written ? hue : hue | cell::read_only;
  // A read tells what atomics have made of an element.
  if (touch.site.access == Access::atomic) element.bits.reset();
  if (touch.site.access == Access::write || (!touch.writes() && was_written && !element.bits))
    element.bits = touch.bits;
}

void note_transfers(const Launch& launch, Count thread, const std::vector<Touch>& touches,
                    std::map<int, std::vector<Transfer>>& steps, std::vector<Transfer>& outputs) {
  std::vector<Location> sources;
  int interval = 0;
  for (const Touch& touch : touches) {
    if (std::exchange(interval, touch.interval) != touch.interval) sources.clear();
    const bool shared = launch.arrays[touch.array].space == Space::shared;
    if (!touch.performed) continue;
    if (!touch.writes() && shared && sources.size() < most_sources) sources.push_back({touch.array, touch.element});
    if (!touch.writes()) continue;
    const auto bits = touch.site.access == Access::write ? std::optional(touch.bits) : std::nullopt;
    (shared ? steps[interval] : outputs)
        .push_back({thread, {touch.array, touch.element}, bits, std::exchange(sources, {})});
  }
}

/// Marks the elements that two threads conflict on between one pair of barriers. `uses` must be sorted by interval.
void mark_races(const std::vector<Use>& uses, ShownArray& shown) {
  struct Seen {
    int interval = -1;
    Count thread = 0;
    bool several = false;
    std::array<bool, 4> kinds{};
  };
  std::vector<Seen> all(shown.elements.size());
  for (const auto& [thread, touch] : uses) {
    if (touch.array != shown.array || !touch.performed) continue;
    Seen& seen = all[touch.element];
    if (seen.interval != touch.interval) seen = {touch.interval, thread};
    seen.several = seen.several || thread != seen.thread;
    seen.kinds[static_cast<std::size_t>(touch.site.access)] = true;
    const auto [none, read, atomic, write] = seen.kinds;
    if (seen.several && (write || (read && atomic))) shown.elements[touch.element].code |= cell::several;
  }
}

/// Marks the elements that are read or updated with no write before. `uses` must be sorted by interval.
void mark_unset(const std::vector<Use>& uses, ShownArray& shown) {
  std::vector<bool> is_set(shown.elements.size());
  for (const auto& [thread, touch] : uses) {
    if (touch.array != shown.array || !touch.performed || is_set[touch.element]) continue;
    is_set[touch.element] = touch.site.access == Access::write;
    if (touch.site.access != Access::write) shown.elements[touch.element].code |= cell::unset;
  }
}

}  // namespace

BlockMemory block_memory(const Trace& trace, const std::optional<RaceCheck>& race_check, Count block) {
  const Launch& launch = *trace.launch;
  BlockMemory memory{block};
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Array& array = launch.arrays[i];
    if (!array.users || (array.space != Space::shared && array.space != Space::constant)) continue;
    memory.arrays.push_back(
        {.array = i, .item_name = array.name, .block = block, .elements = std::vector<BlockElement>(array.elements())});
  }
  if (memory.arrays.empty()) return memory;

  std::vector<Use> uses;
  std::map<int, std::vector<Transfer>> steps;
  for (Count thread = block * launch.block_size(); launch.block_of(thread) == block; ++thread) {
    const std::optional<ThreadDetail> detail = trace.detail_of(thread);
    const std::vector<Touch> touches = detail ? trace.touches(*detail) : std::vector<Touch>();
    note_transfers(launch, thread, touches, steps, memory.outputs);
    for (const Touch& touch : touches) {
      if (launch.arrays[touch.array].space != Space::global) uses.push_back({thread, touch});
    }
  }
  for (auto& [interval, writes] : steps) memory.steps.push_back(std::move(writes));

  std::ranges::stable_sort(uses, {}, [](const Use& use) { return use.touch.interval; });
  const CellCode hue = cell::hue(hue_of_block(launch, block));
  for (const Use& use : uses)
    apply(use, hue, launch.arrays[use.touch.array],
          *std::ranges::find(memory.arrays, use.touch.array, &ShownArray::array));
  for (ShownArray& shown : memory.arrays) {
    shown.read = shown.read || launch.arrays[shown.array].space == Space::constant;
    if (race_check && race_check->arrays[shown.array].conflict) mark_races(uses, shown);
    if (race_check && race_check->watched.unset_uses.contains(launch.arrays[shown.array].region))
      mark_unset(uses, shown);
    shown.places = std::ssize(shown.elements);
    shown.plane = plane_of_elements(launch, shown);
  }
  return memory;
}

}  // namespace gridscope
