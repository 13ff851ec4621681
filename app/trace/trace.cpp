#include "app/trace/trace.hpp"

#include <cstring>
#include <set>
#include <utility>

namespace gridscope {

Count overrun_room(const Launch& launch) { return std::min(launch.threads(), Count{1} << 20); }

record::Mark Trace::mark_of(std::size_t array, Count element) const {
  const ZeroedArray<record::Mark>& marks = summary->arrays[array].marks;
  return element >= 0 && element < marks.size() ? marks[element] : 0;
}

std::uint64_t Trace::final_bits(std::size_t array, Count element) const {
  const Array& described = launch->arrays[array];
  const Count offset = element * described.element.bytes;
  const bool written = record::was_written(mark_of(array, element));
  if (!written && described.initial.empty()) return record::fill_bits(described.fill, offset / described.fill.bytes);
  std::uint64_t bits = 0;
  std::memcpy(&bits, (written ? summary->arrays[array].contents.data() : described.initial.data()) + offset,
              described.element.number.bytes());
  return bits;
}

bool Trace::has_detail(Count block) const {
  return std::ranges::any_of(details, [&](const auto& detail) { return detail->place_of(block).has_value(); });
}

bool Trace::has_detail(const std::vector<Count>& blocks) const {
  return std::ranges::all_of(blocks, [&](Count block) { return has_detail(block); });
}

std::optional<ThreadDetail> Trace::detail_of(Count thread) const {
  for (const auto& detail : details) {
    if (std::optional<ThreadDetail> found = detail->thread(thread)) return found;
  }
  return std::nullopt;
}

std::optional<Touch> Trace::touch_of(const record::Event& event) const {
  if (event.kind != record::EventKind::access) return std::nullopt;
  const std::optional<std::size_t> array = launch->array_in(record::region_of(event.a));
  if (!array) return std::nullopt;
  return Touch{*array, launch->arrays[*array].element_at(event.a), program->code.accesses[event.site], event.outcome,
               event.b};
}

std::vector<Touch> Trace::touches(const ThreadDetail& thread, std::size_t array) const {
  std::vector<Touch> all;
  for (const record::Event& event : thread.events) {
    if (const std::optional<Touch> touch = touch_of(event); touch && touch->array == array) all.push_back(*touch);
  }
  return all;
}

std::vector<Count> Trace::writers_in_detail(std::size_t array, Count element) const {
  const Array& described = launch->arrays[array];
  const std::uint64_t start = record::address_of(described.region) + element * described.element.bytes;
  const auto writes_it = [&](const record::Event& event) {
    return event.kind == record::EventKind::access && std::cmp_less(event.a - start, described.element.bytes) &&
           program->code.accesses[event.site].access != record::Access::read;
  };
  std::set<Count> writers;
  for (const auto& detail : details) {
    for (Count place = 0; place < detail->headers.size(); ++place) {
      if (std::ranges::none_of(detail->at(place).events, writes_it)) continue;
      writers.insert(detail->thread_at(place));
    }
  }
  return {writers.begin(), writers.end()};
}

}  // namespace gridscope
