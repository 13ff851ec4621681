#include "app/engine/cpu/access.hpp"

#include <atomic>

namespace gridscope::cpu {
namespace {

using record::Access;
using record::Space;

/// Other workers may touch the same memory, as other blocks do on a GPU.
constexpr auto unordered = std::memory_order_relaxed;

void mark(const ArrayView& view, Count offset, Count bytes, record::Mark claim, Count block_start, Count block_size) {
  const Count last = std::min((offset + bytes - 1) >> view.grain_shift, std::ssize(view.marks) - 1);
  for (Count grain = offset >> view.grain_shift; grain <= last; ++grain) {
    const std::atomic_ref<record::Mark> word(view.marks[grain]);
    for (record::Mark seen = word.load(unordered);;) {
      const record::Mark wanted = record::merged(seen, claim, block_start, block_size);
      if (wanted == seen || word.compare_exchange_weak(seen, wanted, unordered)) break;
    }
  }
}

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
    if (view.space == Space::global) recorder.flag(lane, record::touched_global);
    recorder.fault(lane, record::misaligned, instruction.line, address, Kind);
    return nullptr;
  }
  // The hardware has no atomics on local memory.
  if (Kind == Access::atomic && view.space == Space::local) [[unlikely]] {
    recorder.fault(lane, record::bad_pointer, instruction.line, address, Kind);
    return nullptr;
  }
  const bool inside = offset >= 0 && offset + Count{sizeof(Word)} <= view.bytes;
  if (inside || offset >= view.bytes) {
    mark(view, offset, sizeof(Word), record::claim(Kind, thread), recorder.block_start(), access.block_size);
  }
  if (!inside) [[unlikely]] {
    recorder.flag(lane, record::flags_for_blocked(Kind));
    recorder.fault(lane, view.space == Space::none ? record::bad_pointer : region, instruction.line, address, Kind);
    return nullptr;
  }
  if (view.space == Space::global) recorder.flag(lane, record::flags_for_performed(Kind));
  if (view.paged == nullptr) {
    return reinterpret_cast<Word*>(view.own + (thread - recorder.block_start()) * view.thread_stride + offset);
  }
  if (Kind != Access::read) view.paged->note_write();
  return reinterpret_cast<Word*>(view.paged->at(offset));
}

void report(const WarpAccess& access, int lane, std::uint64_t address, std::uint64_t stored) {
  const Instruction& instruction = access.step.instruction;
  const record::Region region = record::region_of(address);
  const Space space = access.memory[region].space;
  if (space != Space::global && space != Space::shared) return;
  access.observer->access({access.recorder.warp_start() + lane, region, record::offset_of(address),
                           instruction.type.bytes(), access.kind, instruction.line, stored});
}

template <class Word, Access Kind>
void perform_as(const WarpAccess& access) {
  const Step& step = access.step;
  const NumberType type = step.instruction.type;
  Lanes& result = access.registers[step.slots[0]];
  const Lanes& addresses = access.registers[step.slots[1]];
  const Lanes& a = access.registers[step.slots[2]];
  const Lanes& b = access.registers[step.slots[3]];
  for_each_lane(access.active, [&](int lane) {
    const std::uint64_t address = addresses[lane] + step.instruction.offset;
    Word* const place = locate<Word, Kind>(access, lane, address);
    Word value = Kind == Access::write ? static_cast<Word>(a[lane]) : 0;
    if (place != nullptr) {
      if (access.observer != nullptr) [[unlikely]]
        report(access, lane, address, value);
      const std::atomic_ref<Word> word(*place);
      if (Kind == Access::write) {
        word.store(value, unordered);
      } else {
        value = word.load(unordered);
      }
      const auto updated = [&] {
        return static_cast<Word>(
            step.update(type, widened(value, type), widened(a[lane], type), widened(b[lane], type)));
      };
      while (Kind == Access::atomic && !word.compare_exchange_weak(value, updated())) {
      }
    }
    if (Kind != Access::write) result[lane] = widened(value, type);
    if (access.recorder.detailed() && !step.instruction.hidden) {
      access.recorder.event(
          lane, {address, widened(value, type), step.instruction.target, record::EventKind::access, place != nullptr});
    }
  });
}

template <class Word>
void perform_as(const WarpAccess& access) {
  if (access.kind == Access::read) return perform_as<Word, Access::read>(access);
  if (access.kind == Access::write) return perform_as<Word, Access::write>(access);
  perform_as<Word, Access::atomic>(access);
}

}  // namespace

void perform(const WarpAccess& access) {
  switch (access.step.instruction.type.bits) {
    case 16: return perform_as<std::uint16_t>(access);
    case 32: return perform_as<std::uint32_t>(access);
    case 64: return perform_as<std::uint64_t>(access);
    default: return perform_as<std::uint8_t>(access);
  }
}

}  // namespace gridscope::cpu
