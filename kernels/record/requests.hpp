// What it costs when a warp's lanes perform one load or store together. Both engines compile this header.
#pragma once

#include "kernels/record/record.hpp"

namespace gridscope::record {

inline constexpr int sector_bytes = 32;
inline constexpr int bank_count = 32;
inline constexpr int bank_bytes = 4;

/// Shared memory serves 128 bytes at a time: a warp of 4-byte accesses, half one of 8 bytes, a quarter of 16. Only
/// lanes of one such phase can conflict.
constexpr int lanes_per_phase(int bytes) { return bytes <= bank_bytes ? warp_size : bank_count * bank_bytes / bytes; }

/// Of one operation on one array. Only what lies inside the array has a cost.
struct RequestTally {
  std::uint64_t requests;
  /// Different bytes in each request, summed.
  std::uint64_t bytes;
  /// Sectors of global memory, or passes through the banks of shared memory.
  std::uint64_t cost;
  /// For shared memory, the phases with any lane: the passes that there would be with no conflict.
  std::uint64_t phases;
  /// The highest `request_witness`.
  std::uint64_t witness;

  constexpr void add(const RequestTally& other) {
    requests += other.requests;
    bytes += other.bytes;
    cost += other.cost;
    phases += other.phases;
    witness = witness > other.witness ? witness : other.witness;
  }
  bool operator==(const RequestTally&) const = default;
};

inline constexpr int witness_thread_bits = 48;
inline constexpr std::uint64_t highest_witness_thread = (std::uint64_t{1} << witness_thread_bits) - 1;

/// `worst` is the request's sectors, or the most words that one bank has to serve in a phase. `thread` is its first.
constexpr std::uint64_t request_witness(std::uint64_t worst, std::uint64_t thread) {
  return worst << witness_thread_bits | (highest_witness_thread - thread);
}
constexpr int worst_of(const RequestTally& tally) { return static_cast<int>(tally.witness >> witness_thread_bits); }
/// The lowest thread of all the worst requests.
constexpr std::int64_t worst_thread(const RequestTally& tally) {
  return static_cast<std::int64_t>(~tally.witness & highest_witness_thread);
}

}  // namespace gridscope::record
