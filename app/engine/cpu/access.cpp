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

/// C++ has no atomic vectors, so where a kernel's blocks race, these moves do too, though each aligned word moves
/// whole.
#ifdef __SANITIZE_THREAD__
constexpr bool moves_vectors = false;
#else
constexpr bool moves_vectors = true;
#endif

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
  if (view.marks != nullptr && (inside || offset >= view.bytes))
    view.marks->mark(offset, sizeof(Word), record::claim(Kind, thread), recorder.block_start());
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
    if (access.recorder.detailed() && !step.instruction.hidden) {
      access.recorder.event(
          lane, {address, widened(value, type), step.instruction.target, record::EventKind::access, place != nullptr});
    }
  });
}

/// Lane n's word is at `memory + n * stride` plus its offset.
template <class Word, Access Kind>
void move_words(const WarpAccess& access, const Spread& spread, std::byte* memory, Count stride) {
  const Step& step = access.step;
  Lanes& result = access.registers[step.slots[0]];
  const auto word_of = [&](int lane) { return reinterpret_cast<Word*>(memory + lane * stride + spread.offsets[lane]); };
  const bool is_signed = step.instruction.type.is_signed();
  if constexpr (sizeof(Word) == 4 && Kind != Access::atomic) {
    if (moves_vectors && spread.following == ~lane_bit(0) && stride == 0) {
      return Kind == Access::read ? access.vectors.load(result, word_of(0), is_signed)
                                  : access.vectors.store(word_of(0), access.registers[step.slots[2]]);
    }
  }
  const std::uint64_t sign = is_signed ? std::uint64_t{1} << (8 * sizeof(Word) - 1) : 0;
  const auto move = [&](int lane) {
    const Word value = exchange<Word, Kind>(access, lane, *word_of(lane));
    if (Kind != Access::write) result[lane] = (value ^ sign) - sign;
  };
  if (access.active != all_lanes) return for_each_lane(access.active, move);
  for (int lane = 0; lane < record::warp_size; ++lane) move(lane);
}

/// Performs the usual access, in which all lanes stay inside one array. For any other it does nothing, and returns
/// false.
template <class Word, Access Kind>
bool perform_together(const WarpAccess& access) {
  const Instruction& instruction = access.step.instruction;
  const Lanes& addresses = access.registers[access.step.slots[1]];
  const record::Region region = record::region_of(addresses[std::countr_zero(access.active)] + instruction.offset);
  const ArrayView& view = access.memory[region];
  if (view.bytes < Count{sizeof(Word)} || (Kind == Access::atomic && view.space == Space::local)) return false;
  Spread spread;
  access.vectors.survey(addresses, instruction.offset - record::address_of(region), access.active, sizeof(Word),
                        instruction.alignment, spread);
  if (spread.highest > view.bytes - sizeof(Word) || !spread.aligned) return false;

  WarpRecorder& recorder = access.recorder;
  if (view.space == Space::global) recorder.flag(access.active, record::flags_for_performed(Kind));
  if (view.marks != nullptr) {
    view.marks->mark(spread, access.active, sizeof(Word), record::claim(Kind, recorder.warp_start()),
                     recorder.block_start());
  }
  if (view.paged != nullptr && Kind != Access::read) view.paged->note_write();
  const Count in_block = recorder.warp_start() - recorder.block_start();
  move_words<Word, Kind>(
      access, spread, view.paged != nullptr ? view.paged->ready_for(spread) : view.own + in_block * view.thread_stride,
      view.thread_stride);
  return true;
}

/// The commonest request needs no look at single lanes: they all go to one global array, each to the place after the
/// last's or to the same.
bool count_unbroken_request(const WarpAccess& access) {
  const Step& step = access.step;
  const Lanes& addresses = access.registers[step.slots[1]];
  const record::Region region = record::region_of(addresses[0] + step.request_offset);
  const ArrayView& view = access.memory[region];
  RequestTable& table = access.recorder.requests();
  if (access.active != all_lanes || view.space != Space::global || table.columns[region] == 0) return false;
  Spread spread;
  access.vectors.survey(addresses, step.request_offset - record::address_of(region), all_lanes, step.request_bytes,
                        step.request_bytes, spread);
  if (std::cmp_greater(spread.highest, view.bytes - step.request_bytes) || !spread.aligned ||
      (spread.following | spread.repeating | lane_bit(0)) != all_lanes)
    return false;
  const std::uint64_t sectors = spread.highest / record::sector_bytes - spread.lowest / record::sector_bytes + 1;
  table.at(step.operation, region)
      .add({.requests = 1,
            .lanes = record::warp_size,
            .bytes = spread.highest - spread.lowest + step.request_bytes,
            .cost = sectors,
            .witness = record::request_witness(sectors, access.recorder.warp_start())});
  return true;
}

void count_requests(const WarpAccess& access) {
  const Step& step = access.step;
  if (step.request_bytes == 0 || count_unbroken_request(access)) return;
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
  if (access.recorder.detailed() || !perform_together<Word, Kind>(access)) perform_by_lane<Word, Kind>(access);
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
