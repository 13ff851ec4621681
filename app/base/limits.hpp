#pragma once

#include "app/base/dim3.hpp"

namespace gridscope {

// These are CUDA's limits. They are the same on every GPU that CUDA 13 supports.
inline constexpr Count max_block_size = 1024;
inline constexpr Dim3 max_block = {1024, 1024, 64};
inline constexpr Dim3 max_grid = {2'147'483'647, 65'535, 65'535};
inline constexpr Count max_shared_bytes = 49'152;
inline constexpr Count max_constant_bytes = 65'536;

// These limits differ from card to card. Each is that of the largest, so that no program is blamed for its card.
inline constexpr Count max_opt_in_shared_bytes = Count{227} << 10;
inline constexpr Count max_resident_threads = Count{192} * 2048;
inline constexpr Count max_resident_blocks = Count{192} * 32;

// The record has no bits for more than this. Memory runs out sooner: see app/engine/memory_budget.hpp.
inline constexpr Count max_threads = Count{1} << 40;
inline constexpr Count max_elements = Count{1} << 40;
inline constexpr Count max_array_bytes = Count{1} << 38;

}  // namespace gridscope
