#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/compile/compile_source.hpp"
#include "app/compile/host_launches.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"

namespace gridscope {

/// A kernel as the source defines it, before the compiler has seen it.
struct SourceKernel {
  const Declaration* declaration = nullptr;
  bool wanted = false;
  std::vector<HostLaunch> launches;
  struct Attempt {
    std::vector<std::string> instances;
    bool guessed = false;
  };
  /// For a template, what to ask the compiler for: the first, and if that fails the next.
  std::vector<Attempt> attempts;
};

std::vector<SourceKernel> source_kernels(const Outline& outline, std::string_view wanted);

/// The kernels that were compiled, and those that were left out.
std::vector<KernelEntry> kernel_entries(const std::vector<SourceKernel>& kernels, const Declarations& left_out,
                                        const std::vector<NvrtcEntry>& entries);

}  // namespace gridscope
