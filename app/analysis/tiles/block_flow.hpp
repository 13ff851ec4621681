// A block's flow arranges its flow trace for the tiles view: what the block loads and stores, phase by phase.
#pragma once

#include "app/trace/flow_trace.hpp"

namespace gridscope {

/// A flow array is one that the block touches.
struct FlowArray {
  enum class Use : std::uint8_t { input, shared, output };

  /// This is a position in the launch's arrays.
  std::size_t array;
  /// An array that is read and written is an output.
  Use use;
  /// A vector has rows here if the block uses it as a matrix.
  Shape shape;
  /// These two lists are in ascending order. The first has what the block reads of the array's initial contents.
  std::vector<Count> loaded;
  std::vector<Count> stored;
  /// These loaded elements lie around the part of the data whose results the block stores.
  std::vector<Count> halo;
};

/// A cell's role says how a shared element, or any other in a row, came by its value.
enum class CellRole : std::uint8_t {
  loaded,
  halo,
  /// A constant stands among loaded cells, for an element beyond the data's edge.
  ghost,
  /// The value was loaded from outside its array.
  illegal,
  computed,
};

struct FlowCell {
  HoldingId holding;
  CellRole role = CellRole::computed;
  /// A loaded cell holds a copy of this, or something that is made from it alone.
  std::optional<HoldingId> source;
};

/// A phase starts where the block fills its shared memory again, after it has used the last filling.
struct Phase {
  Range intervals;
  /// These are the shared cells once they are filled, ordered by array and element.
  std::vector<FlowCell> cells;
  /// These three lists have the initial contents that the block reads, what it stores outside shared memory, and all
  /// that the followed thread reads.
  std::vector<HoldingId> loads;
  std::vector<HoldingId> stores;
  std::vector<HoldingId> used;
  /// The filling ends in this interval.
  int filled_in = 0;
};

/// A round is an input's initial contents, or writes to one array that do not depend on each other.
struct Round {
  /// This is a position in `BlockFlow::arrays`.
  std::size_t array;
  std::vector<FlowCell> cells;
  bool is_input = false;
  /// These cells were set to 0 just before, which gets no round of its own.
  std::vector<FlowCell> cleared;
};

struct BlockFlow {
  FlowTrace trace;
  /// The inputs come first, then shared memory, then the outputs.
  std::vector<FlowArray> arrays;
  /// A block that works on vectors has rounds, and any other has phases.
  std::vector<Round> rounds;
  std::vector<Phase> phases;
  /// In a matrix product these are the positions in `arrays` of the left factor, the right factor and the result.
  std::optional<std::array<std::size_t, 3>> product;
  /// These count each read by each thread.
  Count global_reads = 0;
  Count shared_reads = 0;

  /// `array` is a position in the launch's arrays. The block must touch it.
  std::size_t place_of(std::size_t array) const {
    return std::ranges::find(arrays, array, &FlowArray::array) - arrays.begin();
  }
  bool has_halo() const {
    return std::ranges::any_of(arrays, [](const FlowArray& each) { return !each.halo.empty(); });
  }
  /// Returns the number of phases, or of rounds of writes.
  Count steps() const;
  /// Returns the holdings that a value is made of, each once. It is empty if there are too many to know.
  std::vector<HoldingId> sources_of(ValueId value) const;
};

BlockFlow block_flow_of(FlowTrace trace, const Launch& launch);

}  // namespace gridscope
