// Highway compiles this file once for each family of processors.

#include "app/engine/cpu/instructions/vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/engine/cpu/instructions/vectors.cpp"
// These targets add nothing that is used here. That leaves AVX-512, AVX2 and SSE2.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "app/engine/cpu/instructions/vector_arithmetic.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridscope::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE LaneMask lane_mask(hn::Mask<Words> mask, int first_lane) {
  return static_cast<LaneMask>(hn::BitsFromMask(Words(), mask)) << first_lane;
}

HWY_INLINE hn::Mask<Words> vector_mask(LaneMask lanes, int first_lane) {
  const auto bits = static_cast<std::uint8_t>(lanes >> first_lane);
  return hn::LoadMaskBits(Words(), &bits);
}

LaneMask holds(const Lanes& predicate) {
  LaneMask mask = 0;
  for (int lane = 0; lane < record::warp_size; lane += step)
    mask |= lane_mask(hn::TestBit(at(predicate, lane), hn::Set(Words(), 1)), lane);
  return mask;
}

LaneMask reaches(const Lanes& values, NumberType type, std::uint64_t bound) {
  LaneMask below = 0;
  for (int lane = 0; lane < record::warp_size; lane += step)
    below |= lane_mask(hn::Lt(widened(at(values, lane), type), hn::Set(Words(), bound)), lane);
  return ~below;
}

void blend(Lanes& into, const Lanes& from, LaneMask lanes) {
  for (int lane = 0; lane < record::warp_size; lane += step)
    hn::Store(hn::IfThenElse(vector_mask(lanes, lane), at(from, lane), at(into, lane)), Words(), &into[lane]);
}

void survey(const Lanes& addresses, std::uint64_t shift, LaneMask active, int bytes, Count alignment, Spread& spread) {
  const Words words;
  const Vector first = hn::Set(words, addresses[std::countr_zero(active)] + shift);
  Vector lowest = first;
  Vector highest = first;
  Vector bits = first;
  Vector before = first;
  LaneMask following = 0;
  LaneMask repeating = 0;
  for (int lane = 0; lane < record::warp_size; lane += step) {
    const Vector offsets =
        hn::IfThenElse(vector_mask(active, lane), hn::Add(at(addresses, lane), hn::Set(words, shift)), first);
    hn::Store(offsets, words, &spread.offsets[lane]);
    lowest = hn::Min(lowest, offsets);
    highest = hn::Max(highest, offsets);
    bits = hn::Or(bits, offsets);
    const Vector gaps =
        hn::Sub(offsets, hn::Or(hn::Slide1Up(words, offsets), hn::SlideDownLanes(words, before, step - 1)));
    following |= lane_mask(hn::Eq(gaps, hn::Set(words, bytes)), lane);
    repeating |= lane_mask(hn::Eq(gaps, hn::Zero(words)), lane);
    before = offsets;
  }
  spread.lanes = active;
  spread.following = following & active & active << 1;
  spread.repeating = repeating & active & active << 1;
  spread.lowest = hn::ReduceMin(words, lowest);
  spread.highest = hn::ReduceMax(words, highest);
  spread.aligned = hn::AllTrue(words, hn::Eq(hn::And(bits, hn::Set(words, alignment - 1)), hn::Zero(words)));
}

bool matches(const Lanes& addresses, std::uint64_t shift, const Spread& spread) {
  LaneMask differing = 0;
  for (int lane = 0; lane < record::warp_size; lane += step)
    differing |=
        lane_mask(hn::Ne(hn::Add(at(addresses, lane), hn::Set(Words(), shift)), at(spread.offsets, lane)), lane);
  return (differing & spread.lanes) == 0;
}

/// Returns whether all lanes of a vector but its first are among `lanes`.
HWY_INLINE bool has_later_lanes(LaneMask lanes, int first_lane) {
  constexpr LaneMask later = first_lanes(step) - 1;
  return (lanes >> first_lane & later) == later;
}

template <class Number>
HWY_INLINE void load_as(Lanes& into, const std::byte* memory, const Spread& spread) {
  using Wide = std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>;
  const hn::Rebind<Wide, Words> wide;
  const auto place_of = [&](int lane) { return reinterpret_cast<const Number*>(memory + spread.offsets[lane]); };
  HWY_UNROLL(4)
  for (int lane = 0; lane < record::warp_size; lane += step) {
    auto* const out = reinterpret_cast<Wide*>(&into[lane]);
    if (has_later_lanes(spread.following, lane)) {
      const auto numbers = hn::LoadU(hn::Rebind<Number, Words>(), place_of(lane));
      if constexpr (sizeof(Number) == sizeof(Wide)) hn::Store(numbers, wide, out);
      if constexpr (sizeof(Number) < sizeof(Wide)) hn::Store(hn::PromoteTo(wide, numbers), wide, out);
    } else if (has_later_lanes(spread.repeating, lane)) {
      hn::Store(hn::Set(wide, *place_of(lane)), wide, out);
    } else {
      for_each_lane(spread.lanes >> lane & first_lanes(step),
                    [&](int i) { out[i] = static_cast<Wide>(to_bits(*place_of(lane + i))); });
    }
  }
}

template <class Word>
void load(Lanes& into, const std::byte* memory, const Spread& spread, bool is_signed) {
  is_signed ? load_as<std::make_signed_t<Word>>(into, memory, spread) : load_as<Word>(into, memory, spread);
}

template <class Word>
void store(std::byte* memory, const Spread& spread, const Lanes& from) {
  const hn::Rebind<Word, Words> words;
  const auto place_of = [&](int lane) { return reinterpret_cast<Word*>(memory + spread.offsets[lane]); };
  for (int lane = 0; lane < record::warp_size; lane += step) {
    if (!has_later_lanes(spread.following, lane)) {
      for_each_lane(spread.lanes & first_lanes(step) << lane,
                    [&](int i) { *place_of(i) = static_cast<Word>(from[i]); });
    } else if constexpr (sizeof(Word) == sizeof(std::uint64_t)) {
      hn::StoreU(at(from, lane), words, place_of(lane));
    } else {
      hn::StoreU(hn::TruncateTo(words, at(from, lane)), words, place_of(lane));
    }
  }
}

/// Does what `record::merged` does, for the claims of neighbouring threads from `first_claim` on.
HWY_INLINE Vector merged(Vector marks, record::Mark first_claim, Count block_start, Count block_size) {
  const auto all = [](record::Mark bits) { return hn::Set(Words(), bits); };
  const Vector claims = hn::Sub(all(first_claim), hn::ShiftLeft<record::owner_shift>(hn::Iota(Words(), 0)));
  const Vector owner_bits = all(record::with_owner(0, 0));
  const Vector write_bits = all(record::kind_of(record::claim(record::Access::write, 0)));
  const Vector owners = hn::And(marks, owner_bits);
  const auto both_write = hn::Eq(hn::And(hn::And(marks, claims), write_bits), write_bits);
  const auto is_foreign = hn::Ge(hn::Sub(all(record::with_owner(0, block_start)), owners),
                                 all(static_cast<record::Mark>(block_size) << record::owner_shift));
  const Vector if_another =
      hn::Or(all(record::several_threads), hn::IfThenElseZero(both_write, all(record::several_writers)));
  const Vector flags = hn::Or3(hn::And(hn::Or(marks, claims), all(record::mark_flags)),
                               hn::IfThenElseZero(hn::Ne(owners, hn::And(claims, owner_bits)), if_another),
                               hn::IfThenElseZero(is_foreign, all(record::several_blocks)));
  return hn::IfThenElse(hn::Eq(marks, hn::Zero(Words())), claims, hn::Or(hn::Max(marks, claims), flags));
}

bool changes_marks(std::span<const record::Mark> marks, record::Mark claim, Count block_start, Count block_size) {
  for (Count i = 0; i < std::ssize(marks); i += step) {
    const Vector seen = hn::LoadN(Words(), &marks[i], marks.size() - i);
    const auto changed = hn::Ne(seen, merged(seen, record::with_later_owner(claim, i), block_start, block_size));
    if (!hn::AllFalse(Words(), hn::And(changed, hn::FirstN(Words(), marks.size() - i)))) return true;
  }
  return false;
}

void merge_marks(std::span<record::Mark> marks, record::Mark claim, Count block_start, Count block_size) {
  for (Count i = 0; i < std::ssize(marks); i += step) {
    const Vector seen = hn::LoadN(Words(), &marks[i], marks.size() - i);
    hn::StoreN(merged(seen, record::with_later_owner(claim, i), block_start, block_size), Words(), &marks[i],
               marks.size() - i);
  }
}

/// With the kind of fill known, the compiler makes vector code of the one definition that both engines share.
template <class Number, record::Pattern Kind, bool Floating>
void fill_as(Number* numbers, Count begin, Count end, record::Fill fill) {
  fill.pattern = Kind;
  fill.floating = Floating;
  fill.bytes = sizeof(Number);
  for (Count index = begin; index < end; ++index) numbers[index] = static_cast<Number>(record::fill_bits(fill, index));
}

/// Each number is the last one plus a stride, which saves a division.
template <class Number>
void fill_permutation(Number* numbers, Count begin, Count end, const record::Fill fill) {
  const std::uint64_t stride = fill.seed % fill.choices;
  for (std::uint64_t number = record::fill_bits(fill, begin); begin < end; ++begin) {
    numbers[begin] = static_cast<Number>(number);
    number += stride;
    number -= number >= fill.choices ? fill.choices : 0;
  }
}

template <class Number>
void fill_numbers(std::byte* array, Count begin, Count end, const record::Fill& fill) {
  using record::Pattern;
  auto chosen = fill.floating ? fill_as<Number, Pattern::random, true> : fill_as<Number, Pattern::random, false>;
  if (fill.pattern == Pattern::iota)
    chosen = fill.floating ? fill_as<Number, Pattern::iota, true> : fill_as<Number, Pattern::iota, false>;
  if (fill.pattern == Pattern::offsets)
    chosen = fill.floating ? fill_as<Number, Pattern::offsets, true> : fill_as<Number, Pattern::offsets, false>;
  if (fill.pattern == Pattern::permutation) chosen = fill_permutation<Number>;
  chosen(reinterpret_cast<Number*>(array), begin / fill.bytes, end / fill.bytes, fill);
}

void fill(std::byte* array, Count begin, Count end, const record::Fill& fill) {
  if (fill.pattern == record::Pattern::zero) return;
  if (fill.bytes == 1) fill_numbers<std::uint8_t>(array, begin, end, fill);
  if (fill.bytes == 2) fill_numbers<std::uint16_t>(array, begin, end, fill);
  if (fill.bytes == 4) fill_numbers<std::uint32_t>(array, begin, end, fill);
  if (fill.bytes == 8) fill_numbers<std::uint64_t>(array, begin, end, fill);
}

const Vectors* table() {
  static constexpr Vectors all{vector_compute_for,
                               holds,
                               reaches,
                               blend,
                               survey,
                               matches,
                               {load<std::uint8_t>, load<std::uint16_t>, load<std::uint32_t>, load<std::uint64_t>},
                               {store<std::uint8_t>, store<std::uint16_t>, store<std::uint32_t>, store<std::uint64_t>},
                               changes_marks,
                               merge_marks,
                               fill};
  return &all;
}

}  // namespace
}  // namespace gridscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridscope::cpu {

HWY_EXPORT(table);

std::string_view chosen_instructions() {
  const char* const chosen = std::getenv("GRIDSCOPE_CPU");
  return chosen != nullptr ? chosen : "";
}

const Vectors& vectors() {
#if HWY_ARCH_X86
  [[maybe_unused]] static const bool is_narrowed = [] {
    const std::string_view chosen = chosen_instructions();
    if (!chosen.empty()) hwy::DisableTargets(chosen == "avx2" ? HWY_AVX3 : HWY_AVX3 | HWY_AVX2);
    return !chosen.empty();
  }();
#endif
  return *HWY_DYNAMIC_DISPATCH(table)();
}

}  // namespace gridscope::cpu
#endif
