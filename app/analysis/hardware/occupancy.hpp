// The CUDA Toolkit's own calculator says how many blocks of a kernel an SM holds at once.
#pragma once

#include "app/program/program.hpp"
#include "app/scene/view.hpp"
#include "app/trace/card.hpp"

namespace gridscope {

/// For `CardChoice::own`, this returns the card that stands in where there is no GPU.
Card model_card(CardChoice choice);

struct Occupancy {
  /// A limit says how many blocks one of the SM's resources allows.
  struct Limit {
    std::string_view name;
    /// This is empty if the kernel takes none of the resource.
    std::optional<int> blocks;
  };

  /// This is 0 if not even one block fits.
  int blocks = 0;
  int warps = 0;
  int most_warps = 1;
  /// The limits are warp slots, registers, shared memory and block slots, in that order.
  std::array<Limit, 4> limits;

  double share() const { return static_cast<double>(warps) / most_warps; }
  /// Returns words such as "registers" or "warp slots and block slots".
  std::string limited_by() const;
};

Occupancy occupancy_of(const Card& card, const Optimised& kernel, Count block_size, Count dynamic_shared_bytes);

}  // namespace gridscope
