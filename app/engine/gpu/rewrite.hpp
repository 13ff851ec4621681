#pragma once

#include <span>
#include <string>

#include "app/engine/gpu/recorder_text.hpp"
#include "app/trace/launch.hpp"

namespace gridscope::gpu {

/// This is the rewritten kernel's name. Its arguments are a `record::SliceArguments`, then the original's.
inline constexpr const char* rewritten_kernel = "gridscope_kernel";

/// These features slow every thread down, so a kernel has them only on request.
struct Variant {
  /// A detailed kernel keeps detail for all its threads.
  bool detailed = false;
  bool counts_requests = false;
  /// See `Launch`.
  bool trusts_bounded_loops = false;
};

/// Returns a PTX module with the recorder and a new kernel. The kernel does what the program does, but it asks the
/// recorder before each access, and tells it of each variable and condition.
std::string rewrite(const Program& program, std::span<const IndexAxis> index, Variant variant,
                    const RecorderText& recorder);

/// Says whether the rewritten kernel sets `DeviceArray::has_plain_access`.
bool notes_plain_accesses(const Code& code);

}  // namespace gridscope::gpu
