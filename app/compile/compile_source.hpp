#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/source/syntax.hpp"

namespace gridscope {

struct KernelEntry {
  /// The name is unique, and is what a user would give to --kernel: `vecAdd`, `negate<int>`, `ns::k`,
  /// `overloaded(float*)`.
  std::string name;
  /// The symbol names the `.entry` in the PTX. It is empty if the kernel was left out.
  std::string symbol;
  /// The file's host code launches the kernel with this block.
  std::optional<Dim3> block;
};

struct Compiled {
  std::shared_ptr<const Syntax> syntax;
  std::string ptx;
  /// The kernels are in source order.
  std::vector<KernelEntry> kernels;
  /// These include the errors of any device code that had to be left out.
  std::vector<Diagnostic> warnings;

  /// The PTX was made from this.
  NvrtcInput input;
};

/// Compiles the kernels of a snippet or a whole program. Host code is neither compiled nor run, and no header is read.
/// If a kernel is wanted, errors in the others do not count, and `negate<double>` asks for that instance.
Compiled compile_source(std::string_view source, std::string_view wanted_kernel, const std::stop_token& stop = {});

}  // namespace gridscope
