// This is the device-side recorder. app/engine/gpu/rewrite.cpp makes a kernel call these functions at its start and
// end, and at each variable, condition and access. Every argument and result is 64 bits wide, so one calling sequence
// serves all. The rewritten kernel keeps a thread's `state` and `outcomes` in registers, and hands them in and out.

#include <cstddef>

#include "kernels/device/marker.hpp"
#include "kernels/record/print.hpp"
#include "kernels/record/shuffle.hpp"

using namespace gridscope::record;

/// A function that also changes the thread's state returns this pair.
struct Answer {
  Word state;
  Word value;
};

namespace {

// A thread's state is its `ThreadFlags`, these bits, and in the high half its last condition, doubled, plus the result.
constexpr Word first_axis_seen = 1U << 8;
constexpr Word notes_open = 1U << 11;
constexpr int last_condition_shift = 32;

__device__ void raise_to(std::uint64_t& target, Word value) {
  if (target < value) send_max(target, value);
}

__device__ ConditionTally& tally_of(const Recording& recording, Word condition) {
  return at<DeviceTally>(recording.tallies)[blockIdx.x % tally_copies * recording.conditions + condition].tally;
}

__device__ bool leads(unsigned lanes) { return (lanes & ((1U << own_lane()) - 1)) == 0; }

__device__ unsigned lanes_of_warp() {
  return all_lanes >> (warp_size - min(block_size() - (in_block() - own_lane()), unsigned{warp_size}));
}

/// `outcomes` has a word of outcomes in its low half, and above it how many words came before. Threads of a warp need
/// not run together, so each files its k-th result for the packer to compare, unless the whole warp is here with the
/// same.
__device__ __forceinline__ void file_outcomes(Recording& recording, Word condition, Word outcomes) {
  if (!recording.whole) return;
  const unsigned here = __activemask();
  const unsigned peers = __match_any_sync(here, outcomes) & __match_any_sync(here, static_cast<unsigned>(condition));
  if (!leads(peers)) return;
  const auto word = static_cast<std::uint32_t>(outcomes);
  ConditionTally& tally = tally_of(recording, condition);
  const int trues = __popc(word >> outcomes_per_word);
  if (const int falses = __popc(word) - trues; falses != 0) send_add(tally.evaluations[0], falses * __popc(peers));
  if (trues != 0) send_add(tally.evaluations[1], trues * __popc(peers));
  if (peers == all_lanes || peers == lanes_of_warp()) return;
  const Word depth = outcomes >> 32;
  raise_to(recording.demand.depth, depth + 1);
  if (depth >= recording.outcome_depth) return;
  const Word warp = Word{blockIdx.x} * ((block_size() + warp_size - 1) / warp_size) + in_block() / warp_size;
  send_or(at<std::uint32_t>(
              recording.outcomes)[(warp * recording.conditions + condition) * recording.outcome_depth + depth],
          word);
}

__device__ void note_fault(ThreadNotes& notes, FaultSlot slot, Word line, Word address, Access access) {
  Fault& fault = notes.recording->faults[slot];
  const Word bit = Word{1} << (slot % 64);
  if ((notes.faulted[slot / 64] & bit) == 0) {
    notes.faulted[slot / 64] |= bit;
    send_add(fault.threads, 1);
    raise_to(fault.witness, fault_witness(notes.thread, static_cast<std::uint32_t>(line)));
  }
  raise_to(fault.highest_address, address);
  raise_to(fault.lowest_address_inverted, ~address);
  raise_to(fault.access, static_cast<Word>(access));
}

__device__ Word real_address(const DeviceArray& array, std::int64_t offset, Word frame, Word shared) {
  return (array.space == Space::shared ? shared : array.space == Space::local ? frame : 0) + array.data + offset;
}

/// This is the kernel's memory as printf reads it, which leaves no record.
struct PrintedMemory {
  const ThreadNotes& notes;

  __device__ int operator()(Word address) const {
    const DeviceArray& array = notes.recording->arrays[region_of(address)];
    const std::int64_t offset = offset_of(address);
    if (offset < 0 || offset >= array.bytes) return -1;
    return *reinterpret_cast<std::uint8_t*>(real_address(array, offset, notes.frame, notes.shared));
  }
};

/// Returns the `peers` of the lowest lane among those with the lowest `rank`. All `live` lanes call this together.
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

/// Works like `gridscope_place`, for a block whose x has run past the grid's. It is separate so that other blocks need
/// no division.
__device__ __noinline__ Word wrapped_place(unsigned x, unsigned first_y, unsigned first_z, unsigned width,
                                           unsigned height) {
  const unsigned y = first_y + x / width;
  return x % width | Word{y % height} << 32 | Word{first_z + y / height} << 48;
}

/// Adds what a thread with open notes has to add at its end. Returns the thread's flags.
__device__ __noinline__ ThreadFlags close_notes(ThreadNotes& notes, Word state) {
  Recording& recording = *notes.recording;
  const auto flags = static_cast<ThreadFlags>(state | notes.flags);
  if (const Word calls = notes.printf_calls; calls > 0) {
    send_add(recording.printing.calls, calls);
    at<std::uint32_t>(recording.printing.calls_by_thread)[notes.thread] = min(calls, Word{most_messages});
  }
  for (std::size_t word = 0; (flags & out_of_bounds) != 0 && word < notes.faulted.size(); ++word) {
    std::size_t slot = word * 64;
    for (Word left = notes.faulted[word]; left != 0; left >>= 1, ++slot) {
      if ((left & 1) != 0) send_add(recording.faults[slot].out_of_bounds_threads, 1);
    }
  }
  return flags;
}

}  // namespace

extern "C" {

// ---- What every thread calls ----

/// Returns the number of a thread of the slice, if its first thread has the number `first` and its first block
/// `first_block`.
__device__ Word gridscope_number(Word first, Word first_block) {
  return first + (first_block + blockIdx.x) * block_size() + in_block();
}

/// Returns the block's place in the whole grid: x in the low half, then 16 bits each of y and z.
__device__ Word gridscope_place(Word first_x, Word first_y, Word first_z, Word grid_x, Word grid_y) {
  const auto x = static_cast<unsigned>(first_x) + blockIdx.x;
  if (x < grid_x) return x | first_y << 32 | first_z << 48;
  return wrapped_place(x, first_y, first_z, grid_x, grid_y);
}

/// The kernel calls this with each value of an index variable. Returns the new state.
__device__ Word gridscope_index(Word recording, Word state, Word axis, Word value) {
  const Word seen = first_axis_seen << axis;
  return state | seen | ((state & seen) == 0 && value >= at<Recording>(recording)->extents[axis] ? out_of_bounds : 0);
}

/// Gives the condition's new outcomes.
__device__ Answer gridscope_condition(Word recording, Word state, Word condition, Word result, Word outcomes) {
  const int earlier = __popc(static_cast<unsigned>(outcomes));
  outcomes |= 1U << (earlier + static_cast<unsigned>(result) * outcomes_per_word);
  if (earlier + 1 == outcomes_per_word) {
    file_outcomes(*at<Recording>(recording), condition, outcomes);
    outcomes = ((outcomes >> 32) + 1) << 32;
  }
  return {static_cast<unsigned>(state) | evaluated_condition | (condition * 2 + result) << last_condition_shift,
          outcomes};
}

/// The kernel calls this for each condition when the thread ends.
__device__ void gridscope_last_outcomes(Word recording, Word condition, Word outcomes) {
  if (static_cast<unsigned>(outcomes) != 0) file_outcomes(*at<Recording>(recording), condition, outcomes);
}

/// Records an access, and gives the real address to perform it on. If that is 0, `gridscope_block` must follow.
__device__ Answer gridscope_access(Word recording, Word state, Word thread, Word frame, Word shared, Word address,
                                   Word bytes, Word alignment, Word kind) {
  const auto access = static_cast<Access>(kind);
  DeviceArray& array = at<Recording>(recording)->arrays[region_of(address)];
  const std::int64_t offset = offset_of(address);
  // Two loads, through the cache for constant data, bring all that most accesses need.
  const ulonglong2 data_and_bytes = __ldg(reinterpret_cast<const ulonglong2*>(&array));
  const ulonglong2 width_and_groups = __ldg(reinterpret_cast<const ulonglong2*>(&array) + 1);
  static_assert(offsetof(DeviceArray, bytes) == 8 && offsetof(DeviceArray, group_bytes) == 16 &&
                offsetof(DeviceArray, marks) == 24);
  const auto width = static_cast<std::uint32_t>(bytes);
  const bool inside = (offset >= 0) & (offset + bytes <= data_and_bytes.y) & ((address & (alignment - 1)) == 0);
  if (!inside) return {state, 0};
  if ((static_cast<std::uint32_t>(width_and_groups.x) == width) & comes_as_group(address, width, access)) {
    mark_group(width_and_groups.y, offset, width, access, thread);
    return {state | flags_for_performed(access), data_and_bytes.x + offset};
  }
  // The hardware has no atomics on local memory, and would end the launch.
  if (access == Access::atomic && array.space == Space::local) return {state, 0};
  if (array.space >= Space::shared) return {state, real_address(array, offset, frame, shared)};
  if (width_and_groups.y != 0) {
    mark_grains(*at<Recording>(recording), array.marks, offset, width,
                claim(access, static_cast<std::int64_t>(thread)));
  } else if (access != Access::read) {
    array.written = true;
  }
  return {array.space == Space::global ? state | flags_for_performed(access) : state, data_and_bytes.x + offset};
}

__device__ void gridscope_plain_access(Word recording, Word address) {
  bool& noted = at<Recording>(recording)->arrays[region_of(address)].has_plain_access;
  if (!noted) noted = true;
}

/// The kernel calls this at each turn of a loop, with the count of turns. Returns whether the thread may go on.
__device__ Word gridscope_step(Word recording, Word steps) {
  constexpr Word steps_between_looks = 256;
  const Recording& shared = *at<Recording>(recording);
  if (steps % steps_between_looks == 0 && *static_cast<const volatile std::uint64_t*>(&shared.cancelled) != 0) return 0;
  return steps <= shared.max_steps;
}

__device__ void gridscope_end(Word recording_address, Word state, Word thread, ThreadNotes* notes) {
  const Recording& recording = *at<Recording>(recording_address);
  if (!recording.whole) return;
  const ThreadFlags flags = (state & notes_open) != 0 ? close_notes(*notes, state) : static_cast<ThreadFlags>(state);
  at<ThreadFlags>(recording.thread_flags)[thread] = flags;
  if (status_of(flags) != Status::filtered) return;
  const auto last = static_cast<unsigned>(state >> last_condition_shift);
  const unsigned peers = __match_any_sync(__activemask(), last);
  if (leads(peers)) send_add(tally_of(recording, last / 2).stopped[last % 2], __popc(peers));
}

/// Opens the thread's notes unless they are open. Returns the new state.
__device__ Word gridscope_open(ThreadNotes* notes, Word recording, Word state, Word thread, Word frame, Word shared,
                               Word detail) {
  if ((state & notes_open) != 0) return state;
  *notes = {.recording = at<Recording>(recording),
            .frame = frame,
            .shared = shared,
            .thread = static_cast<std::int64_t>(thread),
            .detail = static_cast<std::int64_t>(detail),
            .live_lanes = lanes_of_warp()};
  return state | notes_open;
}

// ---- What only a run that counts requests calls ----

/// All of `lanes` call this together, each with its address. It is the counterpart of app/trace/requests.cpp.
__device__ __noinline__ void gridscope_request(Word recording_address, Word thread, Word lanes, Word operation,
                                               Word address, Word bytes) {
  const Recording& recording = *at<Recording>(recording_address);
  const auto here = static_cast<unsigned>(lanes);
  const Region region = region_of(address);
  const unsigned column = recording.request_column[region];
  if (__ballot_sync(here, column != 0) == 0) return;
  const DeviceArray& array = recording.arrays[region];
  const std::int64_t offset = offset_of(address);
  const auto width = static_cast<unsigned>(bytes);
  const bool inside = offset >= 0 && offset < array.bytes && (address & (width - 1)) == 0;
  const unsigned peers = __match_any_sync(here, region);
  // Among the lanes inside their array, these find those with the same key, and the first lane with each key.
  const auto alike = [&](Word key) { return __match_any_sync(here, inside ? key : ~Word{0}); };
  const auto firsts = [&](Word key) { return __ballot_sync(here, leads(alike(key)) & inside); };

  const unsigned reaching = __ballot_sync(here, inside);
  const unsigned distinct = firsts(address);
  const unsigned sectors = __popc(firsts(address / sector_bytes) & peers);
  unsigned passes = 0;
  unsigned phases = 0;
  unsigned ways = 0;
  if (__ballot_sync(here, array.space == Space::shared) != 0) {
    const unsigned phase_lanes = lanes_per_phase(static_cast<int>(width));
    const unsigned first_lane = own_lane() & ~(phase_lanes - 1);
    const Word word = address / bank_bytes;
    const unsigned in_bank = __popc(firsts(word * warp_size + first_lane) &
                                    alike((Word{region} * bank_count + word % bank_count) * warp_size + first_lane));
    const unsigned phase = all_lanes >> (warp_size - phase_lanes);
    for (unsigned pass = 1, waiting = 0; (waiting = __ballot_sync(here, inside & (in_bank >= pass))) != 0; ++pass) {
      for (unsigned lane = 0; lane < warp_size; lane += phase_lanes) passes += (waiting & peers & phase << lane) != 0;
      if (pass == 1) phases = passes;
      if ((waiting & peers) != 0) ways = pass;
    }
  }
  if (column == 0) return;
  const Word row = blockIdx.x % recording.request_copies * recording.operations + operation;
  RequestTally& tally = at<RequestTally>(recording.requests)[row * recording.request_columns + column - 1];
  // A vector may reach past the end.
  if ((distinct >> own_lane() & 1) != 0 && offset + width > array.bytes)
    send_add(tally.bytes, array.bytes - offset - width);
  if (!leads(peers)) return;
  const bool shared = array.space == Space::shared;
  send_add(tally.requests, 1);
  send_add(tally.lanes, __popc(reaching & peers));
  send_add(tally.bytes, __popc(distinct & peers) * width);
  send_add(tally.cost, shared ? passes : sectors);
  if (shared) send_add(tally.phases, phases);
  raise_to(tally.witness, request_witness(shared ? ways : sectors, thread));
}

__device__ __noinline__ void gridscope_flops(Word recording_address, Word flops) {
  if (flops != 0)
    send_add(at<std::uint64_t>(at<Recording>(recording_address)->flops)[blockIdx.x % tally_copies], flops);
}

// ---- What only a detailed thread calls ----

__device__ void gridscope_event(ThreadNotes* notes, Word kind, Word site, Word a, Word b, Word outcome) {
  const Recording& recording = *notes->recording;
  if (notes->events < recording.events_per_thread) {
    at<Event>(recording.events)[notes->detail * recording.events_per_thread + notes->events] = {
        a, b, static_cast<std::uint32_t>(site), static_cast<EventKind>(kind), outcome != 0};
  }
  ++notes->events;
}

__device__ void gridscope_variable(ThreadNotes* notes, Word variable, Word value) {
  const Recording& recording = *notes->recording;
  FirstValue& first = at<FirstValue>(recording.first_values)[notes->detail * recording.variables + variable];
  if (first.reached == 0) first = {static_cast<std::int64_t>(value), 1};
}

/// `place` is from `gridscope_place`.
__device__ void gridscope_header(ThreadNotes* notes, Word place) {
  at<ThreadHeader>(notes->recording->headers)[notes->detail] = {
      {static_cast<std::uint32_t>(place), static_cast<std::uint16_t>(place >> 32),
       static_cast<std::uint16_t>(place >> 48)},
      {threadIdx.x, threadIdx.y, threadIdx.z},
      notes->events};
}

// ---- What needs open notes ----

/// Records an access that is not performed.
__device__ __noinline__ void gridscope_block(ThreadNotes* notes, Word address, Word bytes, Word alignment, Word kind,
                                             Word line) {
  const auto access = static_cast<Access>(kind);
  const Region region = region_of(address);
  const DeviceArray& array = notes->recording->arrays[region];
  FaultSlot slot = array.space == Space::none ? bad_pointer : region;
  if (array.space != Space::none && (address & (alignment - 1)) != 0) {
    if (array.space == Space::global) notes->flags |= touched_global;
    slot = misaligned;
  } else if (access == Access::atomic && array.space == Space::local) {
    slot = bad_pointer;
  } else {
    notes->flags |= flags_for_blocked(access);
    if (offset_of(address) >= array.bytes)
      mark_grains(*notes->recording, array.marks, offset_of(address), static_cast<std::uint32_t>(bytes),
                  claim(access, notes->thread));
  }
  note_fault(*notes, slot, line, address, access);
}

__device__ __noinline__ void gridscope_fault(ThreadNotes* notes, Word slot, Word line) {
  if (slot >= step_limit) notes->flags |= printed;
  note_fault(*notes, static_cast<FaultSlot>(slot), line, 0, Access::none);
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
    // Only one party goes on at a time, as a vote counts every lane that the hardware runs it for, whatever their
    // masks.
    const unsigned complete = __ballot_sync(live, wait == Wait::for_lanes && (request & live & ~peers) == 0);
    const unsigned chosen = complete != 0 ? complete & (0 - complete) : first_group(live, peers, rank);
    if ((chosen & peers) != 0) return peers;
  }
}

/// Returns whether the lane that a shuffle reads from is one of `lanes`.
__device__ Word gridscope_has_source(Word lanes, Word mode, Word b, Word c) {
  const auto lane = static_cast<int>(own_lane());
  return lanes >> shuffle_source(static_cast<ShuffleMode>(mode), lane, b, c).lane & 1;
}

/// The lanes meet here at the end of each turn of a loop.
__device__ void gridscope_turn(ThreadNotes* notes, Word position, Word turns_before_yield) {
  const bool yields = ++notes->turns >= turns_before_yield;
  if (yields) notes->turns = 0;
  gridscope_meet(notes, static_cast<Word>(yields ? Wait::yielding : Wait::in_order), position, 0);
}

}  // extern "C"
