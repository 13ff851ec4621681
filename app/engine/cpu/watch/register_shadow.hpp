#pragma once

#include "app/engine/cpu/decode.hpp"
#include "app/engine/cpu/watch/memory_shadow.hpp"

namespace gridscope::cpu {

struct UnsetBits {
  std::uint64_t bits = 0;
  UnsetOrigin origin;
};

/// Says which bits of a warp's registers have no value.
class RegisterShadow {
 public:
  explicit RegisterShadow(std::size_t slots) : unset_(slots), details_(slots) {}

  bool is_all_set() const { return unset_slots_ == 0; }
  bool has_met_unset() const { return has_met_unset_; }
  LaneMask unset_lanes(RegisterIndex slot) const { return unset_[slot]; }
  UnsetBits of(RegisterIndex slot, int lane) const {
    return (unset_[slot] & lane_bit(lane)) != 0 ? (*details_[slot])[lane] : UnsetBits();
  }

  void set_all();
  void set(RegisterIndex slot, LaneMask lanes) {
    if (unset_[slot] == 0) return;
    unset_[slot] &= ~lanes;
    if (unset_[slot] == 0) --unset_slots_;
  }
  void assign(RegisterIndex slot, int lane, const UnsetBits& value);
  /// Follows a step that computes. `registers` are as they were before it.
  void compute(const Step& step, LaneMask active, std::span<const Lanes> registers);

 private:
  using Details = std::array<UnsetBits, record::warp_size>;

  /// Returns the unset bits of the result of an instruction that only moves those of its first `carried` sources.
  Lanes moved_bits(const Step& step, std::size_t carried, std::span<const Lanes> registers) const;
  UnsetBits result_of(const Step& step, int lane, std::span<const Lanes> registers) const;

  std::vector<LaneMask> unset_;
  std::vector<std::unique_ptr<Details>> details_;
  int unset_slots_ = 0;
  bool has_met_unset_ = false;
};

}  // namespace gridscope::cpu
