#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"

namespace gridscope {

struct KernelEntry {
  /// As a user would give it to --kernel, and unique: `vecAdd`, `negate<int>`, `ns::k`, `overloaded(float*)`.
  std::string name;
  /// The `.entry` in the PTX; empty if it is not in this PTX.
  std::string symbol;
  /// The block that the file's host code launches it with, where that is a constant.
  std::optional<Dim3> block;
};

struct Compiled {
  std::string ptx;
  /// In source order.
  std::vector<KernelEntry> kernels;
  /// These include the errors of any device code that had to be left out.
  std::vector<Diagnostic> warnings;

  /// What the PTX was made from.
  NvrtcInput input;
};

/// Compiles the kernels of a snippet or a whole program. Host code is neither compiled nor run, and no header is read.
/// If a kernel is wanted, errors in the others do not count, and `negate<double>` asks for that instance.
Compiled compile_source(std::string_view source, std::string_view wanted_kernel, const std::stop_token& stop = {});

}  // namespace gridscope
