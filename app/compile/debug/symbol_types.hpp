// These functions find the names, types and shapes of `__shared__`, `__constant__` and `__device__` variables, which
// PTX has only as bytes.
#pragma once

#include <string>
#include <string_view>

#include "app/compile/debug/debug_info.hpp"
#include "app/program/program.hpp"

namespace gridscope {

/// This starts the name of each variable that `with_shared_pointers` adds.
inline constexpr std::string_view shared_pointer_prefix = "gridscope_shared_";

/// Says whether a build uses `with_shared_pointers`.
enum class SharedTypes : std::uint8_t { described, left_out };

/// NVRTC leaves a function's `__shared__` arrays out of the debug information. This declares an unused pointer to each,
/// on the same line, which it does describe. `text` is the outline's source, and parts of it may be blanked.
std::string with_shared_pointers(std::string_view text, const Outline& outline);

/// Fills in `program.declared`.
void describe_symbols(const DebugInfo& debug, const DebugFunction& kernel, Program& program);

}  // namespace gridscope
