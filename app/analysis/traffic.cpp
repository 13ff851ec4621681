#include "app/analysis/traffic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

using record::Access;

/// This many events are enough to recognise a kernel's pattern.
constexpr Count most_events = Count{1} << 16;

/// Calls `visit(thread, touches)` for the first threads of the first detail.
void for_first_threads(const Trace& trace, const auto& visit) {
  if (trace.details.empty()) return;
  const Detail& detail = *trace.details.front();
  for (Count place = 0, events = 0; place < detail.headers.size() && events < most_events; ++place) {
    events += std::ssize(detail.at(place).events) + 1;
    visit(detail.thread_at(place), trace.touches(detail.at(place)));
  }
}

/// The key is the kind of access, then the array.
using Tally = std::map<std::pair<Access, std::size_t>, Count>;

/// Returns how many different global elements the threads [first, first + count) touch.
Tally tally_of(const Trace& trace, Count first, Count count) {
  std::vector<std::tuple<Access, std::size_t, Count>> places;
  for (Count thread = first; thread < first + count; ++thread) {
    const std::optional<ThreadDetail> detail = trace.detail_of(thread);
    if (!detail || !detail->complete()) return {};
    for (const Touch& touch : trace.touches(*detail)) {
      if (trace.launch->arrays[touch.array].space == record::Space::global)
        places.emplace_back(touch.site.access, touch.array, touch.element);
    }
  }
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  Tally tally;
  for (const auto& [access, array, element] : places) ++tally[{access, array}];
  return tally;
}

}  // namespace

bool is_one_to_one(const Trace& trace) {
  bool alike = !trace.launch->has_shared_memory();
  for_first_threads(trace, [&](Count, const std::vector<Touch>& touches) {
    alike = alike && std::ranges::all_of(touches, [&](const Touch& touch) {
              return touch.element == touches.front().element && touch.site.access != Access::atomic &&
                     trace.launch->arrays[touch.array].space == record::Space::global;
            });
  });
  return alike;
}

Count busiest_thread(const Trace& trace) {
  std::size_t most = 0;
  std::vector<Count> busiest = {0};
  for_first_threads(trace, [&](Count thread, const std::vector<Touch>& touches) {
    if (touches.size() > most) busiest.clear();
    most = std::max(most, touches.size());
    if (touches.size() == most) busiest.push_back(thread);
  });
  // The very first thread has zeros for all its numbers, which explain nothing. So a thread of the second block is
  // preferred.
  const Launch& launch = *trace.launch;
  const Count telling = launch.thread_number(
      {std::min<Count>(1, launch.grid.size.x - 1), 0, 0},
      {std::min<Count>(2, launch.block.size.x - 1), std::min<Count>(1, launch.block.size.y - 1), 0});
  const auto found = std::ranges::lower_bound(busiest, telling);
  const auto in_block = std::ranges::lower_bound(busiest, telling - telling % launch.block_size());
  return found != busiest.end() && launch.block_of(*found) == launch.block_of(telling) ? *found
         : in_block != busiest.end()                                                   ? *in_block
                                                                                       : busiest.back();
}

Sentence traffic_sentence(const Trace& trace, Count example) {
  const Launch& launch = *trace.launch;
  const bool by_block = launch.has_shared_memory();
  const Count step = by_block ? launch.block_size() : 1;
  const bool whole = trace.detail_is_whole();
  Tally most = tally_of(trace, example - example % step, step);
  bool varies = false;
  for (Count first = 0; whole && first < launch.threads(); first += step) {
    const Tally own = tally_of(trace, first, step);
    varies = varies || (!own.empty() && own != most);
    for (const auto& [key, count] : own) most[key] = std::max(most[key], count);
  }
  Sentence sentence;
  for (const auto& [access, verb] :
       {std::pair{Access::read, "reads"}, {Access::write, "writes"}, {Access::atomic, "atomically updates"}}) {
    const auto first = most.lower_bound({access, 0});
    const auto end = most.upper_bound({access, launch.arrays.size()});
    for (auto entry = first; entry != end; ++entry) {
      const std::string amount =
          sentence.empty() ? (varies ? "up to " : "") + counted(entry->second, "element") : grouped(entry->second);
      const std::string lead = entry == first            ? fmt::format("{} {}", sentence.empty() ? "" : ", and", verb)
                               : std::next(entry) == end ? " and"
                                                         : ",";
      sentence.push_back({fmt::format("{} {} of ", lead, amount)});
      sentence.push_back(
          {launch.arrays[entry->first.second].name, access == Access::read ? Tone::thread : Tone::block});
    }
  }
  if (sentence.empty()) return {};
  const std::string subject = whole      ? (by_block ? "A block" : "A thread")
                              : by_block ? capitalised(block_name(launch, launch.block_of(example)))
                                         : capitalised(thread_name(launch, example));
  sentence.insert(sentence.begin(), {subject});
  return sentence;
}

}  // namespace gridscope
