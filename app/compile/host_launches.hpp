#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/compile/host_values.hpp"

namespace gridscope {

/// A `kernel<<<grid, block>>>(...)` in the host code.
struct HostLaunch {
  /// The kernel's name, with any template arguments: `reduce<float, 256>`.
  std::string name;
  /// Whether one of those could not be told from the launch.
  bool guessed = false;
  std::optional<Dim3> block;
};

/// With its namespaces.
std::string kernel_name(const Declaration& kernel);

/// The other kernels of its name, in any namespace.
Declarations namesakes(const Declaration& kernel, HostValues& host);

/// The first few, in source order.
std::vector<HostLaunch> launches_of(const Declaration& kernel, const Outline& outline, HostValues& host);

/// `(void (*)(int* p))k<int>`, since `k<int>` names nothing while there are two templates `k`.
std::string cast_to_overload(const Declaration& kernel, const std::string& instance);

/// A template kernel with its defaults, `type` for its other types, and a usual size for its other numbers.
std::string guessed_instance(const Declaration& kernel, std::string_view type);

}  // namespace gridscope
