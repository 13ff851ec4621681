// How many blocks of a kernel an SM holds at once, by the CUDA Toolkit's own calculator.
#pragma once

#include "app/program/program.hpp"
#include "app/scene/view.hpp"
#include "app/trace/card.hpp"

namespace gridscope {

/// For `CardChoice::own`, the one that stands in where there is no GPU.
Card model_card(CardChoice choice);

struct Occupancy {
  /// How many blocks one of the SM's resources allows.
  struct Limit {
    std::string_view name;
    /// Empty if the kernel takes none of it.
    std::optional<int> blocks;
  };

  /// 0 if not even one fits.
  int blocks = 0;
  int warps = 0;
  int most_warps = 1;
  /// Warp slots, registers, shared memory, block slots.
  std::array<Limit, 4> limits;

  double share() const { return static_cast<double>(warps) / most_warps; }
  /// "registers", "warp slots and block slots"
  std::string limited_by() const;
};

Occupancy occupancy_of(const Card& card, const Optimised& kernel, Count block_size, Count dynamic_shared_bytes);

}  // namespace gridscope
