#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/compile/compile_source.hpp"
#include "app/compile/device_code.hpp"

namespace gridscope {

/// A launch of a kernel, with a likely value for each template argument that the launch does not tell.
struct KernelInstance {
  /// The name has any template arguments: `reduce<float, 256>`.
  std::string name;
  bool guessed = false;
  std::optional<Dim3> block;
};

/// A kernel as the source defines it, before the compiler has seen it.
struct SourceKernel {
  const Declaration* declaration = nullptr;
  bool wanted = false;
  std::vector<KernelInstance> launches;

  struct Attempt {
    std::vector<std::string> instances;
    bool guessed = false;
  };
  /// For a template, the compiler is asked for the first of these, and if that fails for the next.
  std::vector<Attempt> attempts;
  /// `k<int>` names nothing while there are two templates `k`. The instances are then cast to the type that this text
  /// declares.
  std::string overload_alias;
};

std::vector<SourceKernel> source_kernels(const Outline& outline, std::string_view wanted);

/// Lists the kernels that were compiled, and those that were left out.
std::vector<KernelEntry> kernel_entries(const Syntax& syntax, const std::vector<SourceKernel>& kernels,
                                        const DeclarationSet& left_out, const std::vector<NvrtcEntry>& entries);

}  // namespace gridscope
