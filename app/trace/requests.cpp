#include "app/trace/requests.hpp"

#include <algorithm>
#include <bit>

namespace gridscope {

using record::warp_size;

RequestTable::RequestTable(const Code& code, const Launch& launch) {
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Array& array = launch.arrays[i];
    if (!array.users || (array.space != record::Space::global && array.space != record::Space::shared)) continue;
    arrays.push_back(i);
    columns[array.region] = static_cast<std::uint8_t>(arrays.size());
  }
  tallies.resize(code.operations.size() * arrays.size());
}

void RequestTable::add(std::span<const record::RequestTally> others) {
  for (std::size_t i = 0; i < others.size(); ++i) tallies[i % tallies.size()].add(others[i]);
}

std::array<int, warp_size> passes_of(const Request& request, Count array_bytes) {
  const int phase_lanes = record::lanes_per_phase(request.bytes);
  std::array<int, warp_size> passes{};
  // For each bank, this holds the lanes of this phase that were the first at one of its words.
  std::array<std::uint32_t, record::bank_count> firsts{};
  for (int lane = 0; lane < warp_size; ++lane) {
    if ((lane & (phase_lanes - 1)) == 0) firsts = {};
    passes[lane] = -1;
    if (!request.reaches(lane, array_bytes)) continue;
    // A wide access fills neighbouring banks alike, so its first word stands for all.
    const Count word = request.offsets[lane] / record::bank_bytes;
    std::uint32_t& in_bank = firsts[word % record::bank_count];
    std::uint32_t left = in_bank;
    for (passes[lane] = 0; left != 0 && request.offsets[std::countr_zero(left)] / record::bank_bytes != word;
         left &= left - 1)
      ++passes[lane];
    if (left == 0) in_bank |= 1U << lane;
  }
  return passes;
}

record::RequestTally tally_of(const Request& request, record::Space space, Count array_bytes, Count warp_start) {
  std::array<Count, warp_size> room{};
  std::size_t count = 0;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (request.reaches(lane, array_bytes)) room[count++] = request.offsets[lane];
  }
  const std::span<Count> offsets = std::span(room).first(count);
  if (!std::ranges::is_sorted(offsets)) std::ranges::sort(offsets);
  record::RequestTally tally{.requests = 1, .lanes = count};
  std::uint64_t worst = 0;
  Count last = -record::sector_bytes;
  for (const Count offset : offsets) {
    if (offset != last) tally.bytes += std::min<Count>(request.bytes, array_bytes - offset);
    if (offset / record::sector_bytes != last / record::sector_bytes) worst = ++tally.cost;
    last = offset;
  }
  if (space == record::Space::shared) {
    const std::array<int, warp_size> passes = passes_of(request, array_bytes);
    const int phase_lanes = record::lanes_per_phase(request.bytes);
    tally.cost = worst = 0;
    for (int first = 0; first < warp_size; first += phase_lanes) {
      const std::uint64_t ways = std::ranges::max(std::span(passes).subspan(first, phase_lanes)) + 1;
      tally.cost += ways;
      tally.phases += ways > 0 ? 1 : 0;
      worst = std::max(worst, ways);
    }
  }
  tally.witness = record::request_witness(worst, warp_start + std::countr_zero(request.lanes));
  return tally;
}

}  // namespace gridscope
