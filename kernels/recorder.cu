// The device-side recorder. app/engine/gpu/rewrite.cpp makes a kernel call these functions at its start and end, and at
// each variable, condition and access. Every argument and result is 64 bits wide, so one calling sequence serves all.

#include "kernels/fill.hpp"
#include "kernels/print.hpp"
#include "kernels/recording.hpp"
#include "kernels/shuffle.hpp"

using namespace gridscope::record;
using Word = unsigned long long;

namespace {

template <class T>
__device__ T* at(DeviceAddress address) {
  return reinterpret_cast<T*>(address);
}

__device__ void raise_to(std::uint64_t& target, Word value) {
  if (target < value) atomicMax(reinterpret_cast<Word*>(&target), value);
}

__device__ void count(std::uint64_t& target) { atomicAdd(reinterpret_cast<Word*>(&target), Word{1}); }

/// The block's place among the detailed ones, or -1.
__device__ std::int64_t detail_place(const Recording& recording, std::int64_t block) {
  const auto* blocks = at<const std::int64_t>(recording.detailed_blocks);
  std::uint32_t low = 0;
  std::uint32_t high = recording.detailed_count;
  while (low < high) {
    const std::uint32_t middle = (low + high) / 2;
    if (blocks[middle] == block) return middle;
    if (blocks[middle] < block) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return -1;
}

__device__ void note_fault(ThreadNotes& notes, FaultSlot slot, Word line, Word address, Access access) {
  Fault& fault = notes.recording->faults[slot];
  const Word bit = Word{1} << (slot % 64);
  if ((notes.faulted[slot / 64] & bit) == 0) {
    notes.faulted[slot / 64] |= bit;
    count(fault.threads);
    raise_to(fault.witness, fault_witness(notes.thread, static_cast<std::uint32_t>(line)));
  }
  raise_to(fault.highest_address, address);
  raise_to(fault.lowest_address_inverted, ~address);
  raise_to(fault.access, static_cast<Word>(access));
}

__device__ void mark(const ThreadNotes& notes, const DeviceArray& array, std::int64_t offset, std::int64_t bytes,
                     Access access) {
  const Mark mine = claim(access, notes.thread);
  const std::int64_t last = (offset + bytes - 1) >> array.grain_shift;
  for (std::int64_t grain = offset >> array.grain_shift; grain <= last && grain < array.mark_count; ++grain) {
    Mark* word = at<Mark>(array.marks) + grain;
    // A stale value is safe: marks only grow, so a claim that adds nothing to it adds nothing to the newest either.
    for (Mark seen = *word;;) {
      const Mark wanted = merged(seen, mine, notes.first_thread, notes.block_size);
      if (wanted == seen) break;
      const Mark found = atomicCAS(word, seen, wanted);
      if (found == seen) break;
      seen = found;
    }
  }
}

__device__ DeviceAddress real_address(const ThreadNotes& notes, const DeviceArray& array, std::int64_t offset) {
  const Word base = array.space == Space::shared ? notes.shared : array.space == Space::local ? notes.frame : 0;
  return base + array.data + offset;
}

/// The kernel's memory as printf reads it, which leaves no record.
struct PrintedMemory {
  const ThreadNotes& notes;

  __device__ int operator()(Word address) const {
    const DeviceArray& array = notes.recording->arrays[region_of(address)];
    const std::int64_t offset = offset_of(address);
    return offset >= 0 && offset < array.bytes ? *at<std::uint8_t>(real_address(notes, array, offset)) : -1;
  }
};

/// The `peers` of the lowest lane among those with the lowest `rank`. All `live` lanes call this together.
__device__ unsigned first_group(unsigned live, unsigned peers, unsigned rank) {
  unsigned first = 0;
  unsigned lowest = ~0U;
  for (unsigned left = live; left != 0;) {
    const int lane = __ffs(static_cast<int>(left)) - 1;
    const unsigned group = __shfl_sync(live, peers, lane);
    const unsigned its_rank = __shfl_sync(live, rank, lane);
    if (its_rank < lowest) {
      lowest = its_rank;
      first = group;
    }
    left &= ~group;
  }
  return first;
}

}  // namespace

extern "C" {

/// Returns whether this thread is to run.
__device__ Word gridscope_begin(ThreadNotes* notes, Recording* recording, Word frame, Word shared) {
  const std::int64_t block = (std::int64_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const std::uint32_t block_size = blockDim.x * blockDim.y * blockDim.z;
  const std::uint32_t in_block = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const std::int64_t place = detail_place(*recording, block);
  *notes = {.recording = recording,
            .frame = frame,
            .shared = shared,
            .thread = block * block_size + in_block,
            .first_thread = block * block_size,
            .block_size = block_size,
            .warp = block * ((block_size + warp_size - 1) / warp_size) + in_block / warp_size,
            .detail = place < 0 ? -1 : place * block_size + in_block,
            .live_lanes = ~0U >> (warp_size - min(block_size - in_block / warp_size * warp_size, unsigned{warp_size}))};
  return recording->whole || place >= 0;
}

__device__ void gridscope_event(ThreadNotes* notes, Word kind, Word site, Word a, Word b, Word outcome) {
  if (notes->detail < 0) return;
  const Recording& recording = *notes->recording;
  if (notes->events < recording.events_per_thread) {
    at<Event>(recording.events)[notes->detail * recording.events_per_thread + notes->events] = {
        a, b, static_cast<std::uint32_t>(site), static_cast<EventKind>(kind), outcome != 0};
  }
  ++notes->events;
}

__device__ void gridscope_variable(ThreadNotes* notes, Word variable, Word value) {
  const Recording& recording = *notes->recording;
  for (std::uint32_t axis = 0; axis < recording.index_count; ++axis) {
    if (recording.index[axis].variable != variable || (notes->axes_seen >> axis & 1) != 0) continue;
    notes->axes_seen |= 1U << axis;
    if (value >= recording.index[axis].extent) notes->flags |= out_of_bounds;
  }
  if (notes->detail < 0) return;
  FirstValue& first = at<FirstValue>(recording.first_values)[notes->detail * recording.variables + variable];
  if (first.reached == 0) first = {static_cast<std::int64_t>(value), 1};
}

/// `earlier` is how often this thread has evaluated this condition before.
__device__ void gridscope_condition(ThreadNotes* notes, Word condition, Word result, Word earlier) {
  Recording& recording = *notes->recording;
  notes->flags |= evaluated_condition;
  notes->last_condition = static_cast<std::uint32_t>(condition);
  notes->last_result = static_cast<std::uint32_t>(result);
  gridscope_event(notes, static_cast<Word>(EventKind::condition), condition, 0, 0, result);
  if (!recording.whole) return;
  count(at<ConditionTally>(recording.tallies)[condition].evaluations[result]);
  // Threads of a warp need not run together, so each files its k-th result, and the host compares them.
  const Word depth = earlier / outcomes_per_word;
  if (depth >= recording.outcome_depth) return raise_to(recording.needed_depth, depth + 1);
  const Word row = notes->warp * recording.conditions + condition;
  atomicOr(at<Word>(recording.outcomes) + row * recording.outcome_depth + depth,
           Word{1} << (earlier % outcomes_per_word + result * outcomes_per_word));
}

/// Records an access, and returns the real address to perform it on, or 0 if it is blocked.
__device__ Word gridscope_access(ThreadNotes* notes, Word address, Word bytes, Word alignment, Word kind, Word line) {
  const auto access = static_cast<Access>(kind);
  const Region region = region_of(address);
  const DeviceArray& array = notes->recording->arrays[region];
  const std::int64_t offset = offset_of(address);
  const auto width = static_cast<std::int64_t>(bytes);
  if (array.space != Space::none && (address & (alignment - 1)) != 0) {
    if (array.space == Space::global) notes->flags |= touched_global;
    note_fault(*notes, misaligned, line, address, access);
    return 0;
  }
  // The hardware has no atomics on local memory, and would end the launch.
  if (access == Access::atomic && array.space == Space::local) {
    note_fault(*notes, bad_pointer, line, address, access);
    return 0;
  }
  const bool inside = offset >= 0 && offset + width <= array.bytes;
  if (inside || offset >= array.bytes) mark(*notes, array, offset, width, access);
  if (!inside) {
    notes->flags |= flags_for_blocked(access);
    note_fault(*notes, array.space == Space::none ? bad_pointer : region, line, address, access);
    return 0;
  }
  if (array.space == Space::global) notes->flags |= flags_for_performed(access);
  return real_address(*notes, array, offset);
}

__device__ void gridscope_fault(ThreadNotes* notes, Word slot, Word line) {
  note_fault(*notes, static_cast<FaultSlot>(slot), line, 0, Access::none);
}

/// Called at each turn of a loop. Returns whether the thread may go on.
__device__ Word gridscope_step(ThreadNotes* notes, Word line) {
  if (++notes->steps <= notes->recording->max_steps) return 1;
  gridscope_fault(notes, step_limit, line);
  return 0;
}

/// Returns printf's result.
__device__ Word gridscope_print(ThreadNotes* notes, Word format, Word arguments, Word line) {
  const PrintedMemory memory{*notes};
  MessageWriter measured(memory, nullptr, 0);
  const int result = measured.write(format, arguments);
  if (measured.strayed()) gridscope_fault(notes, bad_pointer, line);
  notes->flags |= printed;

  Printing& printing = notes->recording->printing;
  const Word earlier = notes->printf_calls++;
  const MessageHeader header{print_order(notes->thread, earlier), static_cast<std::uint32_t>(line),
                             static_cast<std::uint32_t>(sizeof(MessageHeader) + measured.bytes())};
  if (earlier >= most_messages || header.order >= printing.limit) return result;
  const Word start = atomicAdd(reinterpret_cast<Word*>(&printing.needed_room), room_for(header));
  if (start + room_for(header) > printing.room) return result;
  *at<MessageHeader>(printing.messages + start) = header;
  MessageWriter(memory, at<char>(printing.messages + start + sizeof header), measured.bytes()).write(format, arguments);
  return result;
}

/// Waits until this lane may go on, and returns the lanes that go with it. For `Wait::for_lanes`, `request` has the
/// mask in its low half and the kind of instruction above.
///
/// The hardware hangs on a mask that names a lane which never comes, and the recorder's own branches part lanes that
/// the kernel keeps together. So in a kernel whose lanes cooperate, every lane comes here before it waits, loops or
/// leaves, and when all have come they settle who goes on, by the rules of app/engine/cpu/warp.hpp.
__device__ Word gridscope_meet(ThreadNotes* notes, Word reason, Word position, Word request) {
  const auto wait = static_cast<Wait>(reason);
  const Word key = reason << 56 | (wait == Wait::in_order ? position : request);
  const auto rank = static_cast<unsigned>(reason << 24 | position);
  for (unsigned& live = notes->live_lanes;;) {
    const unsigned peers = __match_any_sync(live, key);
    if (peers == live) return peers;
    if (const unsigned leaving = __ballot_sync(live, wait == Wait::leaving); leaving != 0) {
      if (wait == Wait::leaving) return peers;
      live &= ~leaving;
      continue;
    }
    // One party at a time: a vote counts every lane that the hardware runs it for, whatever their masks.
    const unsigned complete = __ballot_sync(live, wait == Wait::for_lanes && (request & live & ~peers) == 0);
    const unsigned chosen = complete != 0 ? complete & (0 - complete) : first_group(live, peers, rank);
    if ((chosen & peers) != 0) return peers;
  }
}

/// Whether the lane that a shuffle reads from is one of `lanes`.
__device__ Word gridscope_has_source(ThreadNotes* notes, Word lanes, Word mode, Word b, Word c) {
  const auto lane = static_cast<int>((notes->thread - notes->first_thread) % warp_size);
  return lanes >> shuffle_source(static_cast<ShuffleMode>(mode), lane, b, c).lane & 1;
}

/// The meeting at the end of a turn of a loop.
__device__ void gridscope_turn(ThreadNotes* notes, Word position, Word turns_before_yield) {
  const bool yields = ++notes->turns >= turns_before_yield;
  if (yields) notes->turns = 0;
  gridscope_meet(notes, static_cast<Word>(yields ? Wait::yielding : Wait::in_order), position, 0);
}

__device__ void gridscope_end(ThreadNotes* notes) {
  Recording& recording = *notes->recording;
  if (notes->detail >= 0) {
    at<ThreadHeader>(recording.headers)[notes->detail] = {
        {blockIdx.x, blockIdx.y, blockIdx.z}, {threadIdx.x, threadIdx.y, threadIdx.z}, notes->events};
  }
  if (!recording.whole) return;
  const auto flags = static_cast<ThreadFlags>(notes->flags);
  at<ThreadFlags>(recording.thread_flags)[notes->thread] = flags;
  if (const Word calls = notes->printf_calls; calls > 0) {
    atomicAdd(reinterpret_cast<Word*>(&recording.printing.calls), calls);
    at<std::uint32_t>(recording.printing.calls_by_thread)[notes->thread] = min(calls, Word{most_messages});
  }
  for (std::size_t word = 0; (flags & out_of_bounds) != 0 && word < notes->faulted.size(); ++word) {
    std::size_t slot = word * 64;
    for (Word left = notes->faulted[word]; left != 0; left >>= 1, ++slot) {
      if ((left & 1) != 0) count(recording.faults[slot].out_of_bounds_threads);
    }
  }
  if (status_of(flags) == Status::filtered) {
    count(at<ConditionTally>(recording.tallies)[notes->last_condition].stopped[notes->last_result]);
  }
}

/// Gives an array its contents before the launch; one thread makes one number.
__global__ void gridscope_fill(DeviceAddress data, Word numbers, Fill fill) {
  const Word index = Word{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= numbers) return;
  const Word bits = fill_bits(fill, index);
  if (fill.bytes == 1) at<std::uint8_t>(data)[index] = static_cast<std::uint8_t>(bits);
  if (fill.bytes == 2) at<std::uint16_t>(data)[index] = static_cast<std::uint16_t>(bits);
  if (fill.bytes == 4) at<std::uint32_t>(data)[index] = static_cast<std::uint32_t>(bits);
  if (fill.bytes == 8) at<std::uint64_t>(data)[index] = bits;
}

}  // extern "C"
