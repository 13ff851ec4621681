// Which of a kernel's scalar parameters are sizes of the data.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "app/program/program.hpp"
#include "app/trace/launch.hpp"

namespace gridscope {

/// The size that a usual name asks for: `n`, `width`, `num_rows`, `m.height`, `dims.z`.
std::optional<Count> size_named(std::string_view name, const Shape& data);

/// For each parameter, the size that it follows, by its name or else by what the kernel does with it. Empty for the
/// others. The launch needs only its data and its index.
std::vector<std::optional<Count>> usual_values(const Program& program, const Launch& launch);

}  // namespace gridscope
