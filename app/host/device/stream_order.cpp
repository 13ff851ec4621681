#include "app/host/device/stream_order.hpp"

#include <ranges>

namespace gridscope {
namespace {

constexpr Count page_bytes = runtime::page_bytes;

Count known_of(const StreamClock& clock, Stream stream) {
  const auto found = clock.find(stream);
  return found == clock.end() ? 0 : found->second;
}

void join(StreamClock& into, const StreamClock& other) {
  for (const auto& [stream, number] : other) into[stream] = std::max(into[stream], number);
}

std::optional<Clash> clash_of(const DeviceWork& work, const MemoryUse& earlier, const MemoryUse& later) {
  const auto clash = [&](bool earlier_writes, bool later_writes) {
    return Clash{work, later.allocation, earlier_writes, later_writes};
  };
  if (later.loaded.meets(earlier.stored) || later.loaded.meets(earlier.updated)) return clash(true, false);
  if (earlier.loaded.meets(later.stored) || earlier.loaded.meets(later.updated)) return clash(false, true);
  if (earlier.stored.meets(later.updated) || earlier.updated.meets(later.stored) ||
      (later.changes && earlier.stored.meets(later.stored)))
    return clash(true, true);
  return std::nullopt;
}

Range page_around(Count address) {
  return {address / page_bytes * page_bytes, (address / page_bytes + 1) * page_bytes};
}

Ranges pages_of(const Allocation& allocation, const Ranges& bytes) {
  const auto start = static_cast<Count>(allocation.address);
  Ranges pages;
  for (const Range& stretch : bytes.stretches())
    pages.add(Range{page_around(start + stretch.begin).begin, page_around(start + stretch.end - 1).end});
  // The system limits the number of mappings.
  constexpr std::size_t most_stretches = 256;
  if (pages.stretches().size() > most_stretches) pages = Range{pages.stretches().front().begin, pages.end()};
  if (allocation.kind != MemoryKind::registered) return pages;
  // Registered memory shares its first and last page with the program's other data.
  return pages.within(Range{ceil_div(start, page_bytes) * page_bytes, page_around(start + allocation.bytes).begin});
}

}  // namespace

void StreamOrder::AllocationState::guard(const MemoryUse& use) {
  if (!use.allocation->is_on_host() || use.expects_host) return;
  read_pages.add(pages_of(*use.allocation, use.loaded));
  for (const Ranges* written : {&use.stored, &use.updated}) written_pages.add(pages_of(*use.allocation, *written));
}

const StreamClock& StreamOrder::clock_of(Stream stream) {
  StreamState& own = streams_[stream];
  if (stream != default_stream) {
    if (own.blocks) join(own.clock, streams_[default_stream].clock);
    return own.clock;
  }
  for (const auto& [other, state] : streams_) {
    if (state.blocks && other != default_stream) join(own.clock, state.clock);
  }
  return own.clock;
}

std::optional<Clash> StreamOrder::submit(const DeviceWork& work, std::vector<MemoryUse> uses) {
  const StreamClock& clock = clock_of(work.stream);
  streams_[work.stream].clock[work.stream] = ++last_number_;
  std::optional<Clash> found;
  for (MemoryUse& use : uses) {
    use.allocation->last_work = last_number_;
    AllocationState& state = allocations_[use.allocation];
    for (const auto& [stream, queue] : state.pending) {
      const Count known = known_of(clock, stream);
      for (auto each = queue.rbegin(); !found && each != queue.rend() && each->number > known; ++each)
        found = clash_of(each->work, each->use, use);
    }
    state.guard(use);
    std::deque<Pending>& queue = state.pending[work.stream];
    // A loop may repeat a few launches many times without a wait.
    constexpr Count longest_loop = 8;
    const auto repeated =
        std::find_if(queue.end() - std::min(longest_loop, std::ssize(queue)), queue.end(), [&](const Pending& each) {
          return each.work.site == work.site && each.use.loaded == use.loaded && each.use.updated == use.updated &&
                 each.use.stored == use.stored;
        });
    if (repeated != queue.end()) queue.erase(repeated);
    queue.push_back({work, last_number_, std::move(use)});
  }
  return found;
}

void StreamOrder::make_stream_wait(Stream stream, const StreamClock& clock) { join(streams_[stream].clock, clock); }

void StreamOrder::make_host_wait(const StreamClock& clock) {
  if (is_done(clock)) return;
  join(host_, clock);
  for (auto& [allocation, state] : allocations_) {
    state.read_pages = state.written_pages = {};
    for (auto& [stream, queue] : state.pending) {
      while (!queue.empty() && queue.front().number <= known_of(host_, stream)) queue.pop_front();
      for (const Pending& each : queue) state.guard(each.use);
    }
    std::erase_if(state.pending, [](const auto& each) { return each.second.empty(); });
  }
  std::erase_if(allocations_, [](const auto& each) { return each.second.pending.empty(); });
  for (auto& [stream, state] : streams_)
    std::erase_if(state.clock, [&](const auto& each) { return each.second <= known_of(host_, each.first); });
}

void StreamOrder::make_host_wait_for_all() {
  StreamClock all;
  for (const auto& [stream, state] : streams_) join(all, state.clock);
  make_host_wait(all);
}

bool StreamOrder::is_done(const StreamClock& clock) const {
  return std::ranges::all_of(clock, [&](const auto& each) { return each.second <= known_of(host_, each.first); });
}

bool StreamOrder::is_busy(Stream stream) const {
  const auto found = streams_.find(stream);
  return found != streams_.end() && known_of(found->second.clock, stream) > known_of(host_, stream);
}

std::optional<Clash> StreamOrder::touch(const Allocation& allocation, Count offset) {
  const auto found = allocations_.find(&allocation);
  if (found == allocations_.end()) return std::nullopt;
  AllocationState& state = found->second;
  const Count address = static_cast<Count>(allocation.address) + offset;
  // A page that may be read stops only a write.
  const bool writes = state.read_pages.contains(address) && !state.written_pages.contains(address);
  for (const auto& [stream, queue] : state.pending) {
    for (const auto& [work, number, use] : std::views::reverse(queue)) {
      const bool is_written = use.stored.contains(offset) || use.updated.contains(offset);
      if (!is_written && !(writes && use.loaded.contains(offset))) continue;
      state.read_pages = state.written_pages = {};
      return Clash{work, &allocation, is_written, writes};
    }
  }
  for (Ranges* pages : {&state.read_pages, &state.written_pages}) *pages = pages->without(page_around(address));
  return std::nullopt;
}

std::vector<PageGuard> StreamOrder::guards() const {
  std::vector<PageGuard> guards;
  for (const auto& [allocation, state] : allocations_) {
    if (allocation->freed) continue;
    for (const Range& pages : state.read_pages.stretches()) guards.push_back({pages, runtime::Allowed::reading});
    for (const Range& pages : state.written_pages.stretches()) guards.push_back({pages, runtime::Allowed::nothing});
  }
  return guards;
}

}  // namespace gridscope
