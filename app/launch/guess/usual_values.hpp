// These functions guess which of a kernel's scalar parameters are sizes of the data.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "app/program/program.hpp"
#include "app/trace/launch.hpp"

namespace gridscope {

/// Returns the size that a usual name asks for: `n`, `width`, `num_rows`, `m.height`, `dims.z`.
std::optional<Count> size_named(std::string_view name, const Shape& data);

/// Returns the size that each parameter stands for, if any. That is judged by its name, or else by what the kernel does
/// with it. The launch needs only its data and its index.
std::vector<std::optional<Count>> usual_values(const Program& program, const Launch& launch);

/// Returns the parameter that stands for the data's size along an axis. One that the kernel checks its index against
/// goes first.
std::optional<std::size_t> size_parameter(const Program& program, const Launch& launch, int axis);

/// Says whether the kernel checks its index against the parameter.
bool bounds_index(const Program& program, const Launch& launch, std::size_t parameter);

}  // namespace gridscope
