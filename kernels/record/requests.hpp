// This header says what it costs when a warp's lanes perform one load or store together. Both engines compile this
// header.
#pragma once

#include "kernels/record/record.hpp"

namespace gridscope::record {

inline constexpr int sector_bytes = 32;
inline constexpr int bank_count = 32;
inline constexpr int bank_bytes = 4;

/// Shared memory serves 128 bytes at a time: a warp of 4-byte accesses, half a warp of 8-byte ones, or a quarter of
/// 16-byte ones. Only lanes of one such phase can conflict.
constexpr int lanes_per_phase(int bytes) { return bytes <= bank_bytes ? warp_size : bank_count * bank_bytes / bytes; }

/// A tally counts the requests of one operation on one array. Only what lies inside the array has a cost.
struct RequestTally {
  std::uint64_t requests;
  /// This is the sum, over the requests, of the lanes that reach the array.
  std::uint64_t lanes;
  /// This is the sum, over the requests, of the different bytes in each.
  std::uint64_t bytes;
  /// The cost is in sectors of global memory, or passes through the banks of shared memory.
  std::uint64_t cost;
  /// For shared memory, this counts the phases with any lane. With no conflict there would be that many passes.
  std::uint64_t phases;
  /// This is the highest `request_witness`.
  std::uint64_t witness;

  constexpr void add(const RequestTally& other) {
    requests += other.requests;
    lanes += other.lanes;
    bytes += other.bytes;
    cost += other.cost;
    phases += other.phases;
    witness = witness > other.witness ? witness : other.witness;
  }
  bool operator==(const RequestTally&) const = default;
};

inline constexpr int witness_thread_bits = 48;
inline constexpr std::uint64_t highest_witness_thread = (std::uint64_t{1} << witness_thread_bits) - 1;

/// `worst` is the request's sectors, or the most words that one bank has to serve in a phase. `thread` is the request's
/// first thread.
constexpr std::uint64_t request_witness(std::uint64_t worst, std::uint64_t thread) {
  return worst << witness_thread_bits | (highest_witness_thread - thread);
}
constexpr int worst_of(const RequestTally& tally) { return static_cast<int>(tally.witness >> witness_thread_bits); }
/// Returns the lowest thread of all the worst requests.
constexpr std::int64_t worst_thread(const RequestTally& tally) {
  return static_cast<std::int64_t>(~tally.witness & highest_witness_thread);
}

}  // namespace gridscope::record
