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
  spread.following = following & active & active << 1;
  spread.repeating = repeating & active & active << 1;
  spread.lowest = hn::ReduceMin(words, lowest);
  spread.highest = hn::ReduceMax(words, highest);
  spread.aligned = hn::AllTrue(words, hn::Eq(hn::And(bits, hn::Set(words, alignment - 1)), hn::Zero(words)));
}

void load(Lanes& into, const std::uint32_t* from, bool is_signed) {
  const hn::Rebind<std::uint32_t, Words> halves;
  const NumberType type{is_signed ? NumberType::Kind::signed_integer : NumberType::Kind::untyped, 32};
  for (int lane = 0; lane < record::warp_size; lane += step)
    hn::Store(widened(hn::PromoteTo(Words(), hn::LoadU(halves, from + lane)), type), Words(), &into[lane]);
}

void store(std::uint32_t* into, const Lanes& from) {
  const hn::Rebind<std::uint32_t, Words> halves;
  for (int lane = 0; lane < record::warp_size; lane += step)
    hn::StoreU(hn::TruncateTo(halves, at(from, lane)), halves, into + lane);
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
  static constexpr Vectors all{vector_compute_for, holds, reaches, blend, survey, load, store, fill};
  return &all;
}

}  // namespace
}  // namespace gridscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridscope::cpu {

HWY_EXPORT(table);

const Vectors& vectors() { return *HWY_DYNAMIC_DISPATCH(table)(); }

}  // namespace gridscope::cpu
#endif
