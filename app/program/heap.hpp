#pragma once

// A kernel's malloc takes the next piece of a heap that lasts for one launch. Nothing is given out twice. The heap
// starts with the number of bytes that are in use, and the pieces follow.

#include "app/base/dim3.hpp"

namespace gridscope::heap {

/// CUDA's own heap has 8 MiB, but uses freed memory again.
inline constexpr Count bytes = Count{256} << 20;
inline constexpr Count first_piece = 16;

/// A piece has a word with the size that was asked for and a word with its state. Then come the data and a gap.
inline constexpr Count header_bytes = 16;
inline constexpr Count state_offset = 8;
inline constexpr Count alignment = 16;
inline constexpr Count gap_bytes = 32;
enum class State : std::uint8_t { in_use = 1, freed };

constexpr Count piece_bytes(Count size) { return header_bytes + ceil_div(size, alignment) * alignment + gap_bytes; }

}  // namespace gridscope::heap
