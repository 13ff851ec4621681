#pragma once

#include "app/engine/cpu/footprint.hpp"
#include "app/engine/cpu/watch/block_watch.hpp"
#include "app/engine/cpu/watch/register_shadow.hpp"

namespace gridscope::cpu {

/// A warp tells its watch of each step before it takes it. The watch follows unset values, wrong masks and skipped
/// barriers, and passes the accesses on to the block's observer.
class WarpWatch {
 public:
  /// `registers` are the warp's own.
  WarpWatch(BlockWatch& block, const WorkerMemory& memory, std::span<const Lanes> registers)
      : block_(block), memory_(memory), registers_(registers), shadow_(registers.size()) {}

  void start(Count first_thread, Count first_in_block);
  /// While this is false, the watch need not hear of steps that only compute.
  bool has_unset_registers() const { return !shadow_.is_all_set(); }
  /// Returns false if the watch has no use for hearing of the step.
  bool minds(const Step& step, LaneMask active) const {
    const Role role = step.instruction.role;
    return has_unset_registers() || step.instruction.unset || role == Role::fence ||
           (role == Role::branch ? step.skips_barrier && active != 0 : !skips_.empty());
  }
  /// `lanes` are at the step, which is at `position`. Its guard holds for the `active` ones.
  void before(const Step& step, std::uint32_t position, LaneMask lanes, LaneMask active);
  /// The footprint is null if the lanes must be taken one by one.
  void access(const Step& step, LaneMask active, const Footprint* footprint);
  /// These lanes go on from a collective, each from its own step. The `missing` ones are in their mask and never came.
  void meet(LaneMask party, LaneMask missing, const std::array<const Step*, record::warp_size>& steps);
  void retire(LaneMask lanes);

 private:
  struct Skip {
    Range positions;
    LaneMask lanes = 0;
    LaneMask worked = 0;
  };

  void access_by_lane(const Step& step, LaneMask active);
  void access_array(const ObservedAccess& access, const Step& step, const Footprint* footprint);
  UnsetBits load(const ObservedAccess& access, int lane, const ArrayShadow& shadow, const ByteState* states);
  void store(const ObservedAccess& access, int lane, UnsetBits value, ArrayShadow& shadow, ByteState* states);
  void use(RegisterIndex slot, LaneMask lanes, ValueUse how, int line);
  void use(const UnsetOrigin& origin, int lane, ValueUse how, int line);
  void blame_mask(LaneMask lanes, BadMasks masks);
  void note_skip(const Range& positions, LaneMask lanes);

  BlockWatch& block_;
  const WorkerMemory& memory_;
  std::span<const Lanes> registers_;
  RegisterShadow shadow_;
  Count first_thread_ = 0;
  Count first_in_block_ = 0;
  /// These lanes have been counted as users of each source's unset values.
  std::map<record::Region, LaneMask> counted_;
  /// Each lane's last read of an unset value from this source, on this line, was at this offset.
  std::map<std::pair<record::Region, int>, std::map<int, Count>> unset_reads_;
  /// These are the last calls on each line that read from a lane outside the call.
  std::map<int, BadMasks> short_shuffles_;
  /// The lanes have jumped over these barriers since they last waited at one.
  std::vector<Skip> skips_;
};

}  // namespace gridscope::cpu
