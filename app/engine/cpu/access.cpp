#include "app/engine/cpu/access.hpp"

#include "app/engine/cpu/instructions/atomics.hpp"

#include <atomic>
#include <utility>

namespace gridscope::cpu {
namespace {

using record::Access;
using record::Space;

/// Other workers may touch the same memory, as other blocks do on a GPU.
constexpr auto unordered = std::memory_order_relaxed;

/// Records one lane's access, and returns where to perform it, or null if it is blocked.
template <class Word, Access Kind>
Word* locate(const WarpAccess& access, int lane, std::uint64_t address) {
  const Instruction& instruction = access.step.instruction;
  WarpRecorder& recorder = access.recorder;
  const record::Region region = record::region_of(address);
  const ArrayView& view = access.memory[region];
  const Count offset = record::offset_of(address);
  const Count thread = recorder.warp_start() + lane;
  if ((address & (instruction.alignment - 1)) != 0 && view.space != Space::none) [[unlikely]] {
    if (view.space == Space::global) recorder.flag(lane_bit(lane), record::touched_global);
    recorder.fault(lane, record::misaligned, instruction.line, address, Kind);
    return nullptr;
  }
  // The hardware has no atomics on local memory.
  if (Kind == Access::atomic && view.space == Space::local) [[unlikely]] {
    recorder.fault(lane, record::bad_pointer, instruction.line, address, Kind);
    return nullptr;
  }
  const bool inside = offset >= 0 && offset + Count{sizeof(Word)} <= view.bytes;
  if (view.marks != nullptr && (inside || offset >= view.bytes)) {
    if (!access.step.is_atomic_for_grid) view.marks->note_plain_access();
    view.marks->mark(offset, sizeof(Word), record::claim(Kind, thread), recorder.block_start());
  }
  if (!inside) [[unlikely]] {
    recorder.flag(lane_bit(lane), record::flags_for_blocked(Kind));
    recorder.fault(lane, view.space == Space::none ? record::bad_pointer : region, instruction.line, address, Kind);
    return nullptr;
  }
  if (view.space == Space::global) recorder.flag(lane_bit(lane), record::flags_for_performed(Kind));
  if (view.paged == nullptr) {
    return reinterpret_cast<Word*>(view.own + (thread - recorder.block_start()) * view.thread_stride + offset);
  }
  if (Kind != Access::read) view.paged->note_write();
  return reinterpret_cast<Word*>(view.paged->at(offset));
}

/// Returns the value that the lane stored, or else the one that it found.
template <class Word, Access Kind>
Word exchange(const WarpAccess& access, int lane, Word& place) {
  const Step& step = access.step;
  const std::atomic_ref<Word> word(place);
  const auto operand = [&](int which) { return access.registers[step.slots[which]][lane]; };
  if (Kind == Access::write) {
    word.store(static_cast<Word>(operand(2)), unordered);
    return static_cast<Word>(operand(2));
  }
  Word value = word.load(unordered);
  const auto updated = [&] {
    const NumberType type = step.instruction.type;
    if (type.is_floating() && sizeof(Word) == sizeof(float) &&
        access.memory[record::region_of(operand(1) + step.instruction.offset)].space == Space::global)
      return static_cast<Word>(flushed_sum(value, operand(2)));
    return static_cast<Word>(
        step.update(type, widened(value, type), widened(operand(2), type), widened(operand(3), type)));
  };
  while (Kind == Access::atomic && !word.compare_exchange_weak(value, updated())) {
  }
  return value;
}

template <class Word, Access Kind>
void perform_by_lane(const WarpAccess& access) {
  const Step& step = access.step;
  const NumberType type = step.instruction.type;
  for_each_lane(access.active, [&](int lane) {
    const std::uint64_t address = access.registers[step.slots[1]][lane] + step.instruction.offset;
    Word* const place = locate<Word, Kind>(access, lane, address);
    Word value = Kind == Access::write ? static_cast<Word>(access.registers[step.slots[2]][lane]) : 0;
    if (place != nullptr) value = exchange<Word, Kind>(access, lane, *place);
    if (Kind != Access::write) access.registers[step.slots[0]][lane] = widened(value, type);
    access.recorder.events(step.instruction.hidden ? 0 : lane_bit(lane), [&](int /*lane*/) {
      return record::Event{address, widened(value, type), step.instruction.target, record::EventKind::access,
                           place != nullptr};
    });
  });
}

/// Lane n's word is at `memory + n * stride` plus its offset in the spread.
template <class Word, Access Kind>
void move_words(const WarpAccess& access, std::byte* memory, Count stride) {
  const Step& step = access.step;
  const Spread& spread = access.footprint->spread();
  Lanes& result = access.registers[step.slots[0]];
  constexpr int size = std::countr_zero(sizeof(Word));
  if (moves_vectors && Kind != Access::atomic && stride == 0) {
    return Kind == Access::read ? access.vectors.load[size](result, memory, spread, step.instruction.type.is_signed())
                                : access.vectors.store[size](memory, spread, access.registers[step.slots[2]]);
  }
  for_each_lane(access.active, [&](int lane) {
    Word& place = *reinterpret_cast<Word*>(memory + lane * stride + spread.offsets[lane]);
    const Word value = exchange<Word, Kind>(access, lane, place);
    if (Kind != Access::write) result[lane] = widened(value, step.instruction.type);
  });
}

/// Performs the usual access, in which all lanes stay inside one array.
template <class Word, Access Kind>
void perform_together(const WarpAccess& access) {
  Footprint& footprint = *access.footprint;
  const ArrayView& view = access.memory[footprint.region()];
  WarpRecorder& recorder = access.recorder;
  if (view.space == Space::global) recorder.flag(access.active, record::flags_for_performed(Kind));
  if (view.marks != nullptr && footprint.is_news_from(recorder.warp_start())) {
    if (!access.step.is_atomic_for_grid) view.marks->note_plain_access();
    view.marks->mark(footprint.spread(), footprint.shift(), sizeof(Word), record::claim(Kind, recorder.warp_start()),
                     recorder.block_start());
  }
  if (view.paged != nullptr && Kind != Access::read) view.paged->note_write();
  const Count in_block = recorder.warp_start() - recorder.block_start();
  std::byte* const start = view.paged != nullptr ? view.paged->ready_for(footprint.spread(), footprint.shift())
                                                 : view.own + in_block * view.thread_stride;
  move_words<Word, Kind>(access, start + footprint.shift(), view.thread_stride);
  const Step& step = access.step;
  recorder.events(step.instruction.hidden ? 0 : access.active, [&](int lane) {
    return record::Event{
        record::address_of(footprint.region()) + footprint.spread().offsets[lane] + footprint.shift(),
        widened(access.registers[step.slots[Kind == Access::write ? 2 : 0]][lane], step.instruction.type),
        step.instruction.target, record::EventKind::access, true};
  });
}

/// A request that stays inside its array costs what the last did that had its spread and began as far into a sector.
bool count_known_request(const WarpAccess& access) {
  const Step& step = access.step;
  Footprint* const footprint = access.footprint;
  if (footprint == nullptr) return false;
  const ArrayView& view = access.memory[footprint->region()];
  RequestTable& table = access.recorder.requests();
  const Count to_start = step.request_offset - step.instruction.offset;
  if (table.columns[footprint->region()] == 0) return true;
  if (footprint->lowest() + to_start < 0 || footprint->highest() + to_start + step.request_bytes > view.bytes)
    return false;
  record::RequestTally& known = footprint->known_request();
  if (known.requests == 0) {
    for_each_request(step, access.active, access.registers[step.slots[1]],
                     [&](record::Region /*region*/, const Request& request) {
                       known = tally_of(request, view.space, view.bytes, 0);
                     });
  }
  record::RequestTally tally = known;
  tally.witness =
      record::request_witness(record::worst_of(known), record::worst_thread(known) + access.recorder.warp_start());
  table.at(step.operation, footprint->region()).add(tally);
  return true;
}

void count_requests(const WarpAccess& access) {
  const Step& step = access.step;
  if (step.request_bytes == 0 || count_known_request(access)) return;
  RequestTable& table = access.recorder.requests();
  for_each_request(
      step, access.active, access.registers[step.slots[1]], [&](record::Region region, const Request& request) {
        const ArrayView& view = access.memory[region];
        if (table.columns[region] == 0) return;
        table.at(step.operation, region).add(tally_of(request, view.space, view.bytes, access.recorder.warp_start()));
      });
}

template <class Word, Access Kind>
void perform(const WarpAccess& access) {
  if (!access.recorder.requests().arrays.empty()) count_requests(access);
  const bool is_usual = access.footprint != nullptr &&
                        (Kind != Access::atomic || access.memory[access.footprint->region()].space != Space::local);
  is_usual ? perform_together<Word, Kind>(access) : perform_by_lane<Word, Kind>(access);
}

template <class Word>
Perform perform_as(Access kind) {
  if (kind == Access::read) return perform<Word, Access::read>;
  return kind == Access::write ? perform<Word, Access::write> : perform<Word, Access::atomic>;
}

}  // namespace

Perform perform_for(NumberType type, Access kind) {
  switch (type.bits) {
    case 16: return perform_as<std::uint16_t>(kind);
    case 32: return perform_as<std::uint32_t>(kind);
    case 64: return perform_as<std::uint64_t>(kind);
    default: return perform_as<std::uint8_t>(kind);
  }
}

}  // namespace gridscope::cpu
