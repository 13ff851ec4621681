#pragma once

#include <span>
#include <string>

#include "app/engine/gpu/recorder_text.hpp"
#include "app/trace/launch.hpp"

namespace gridscope::gpu {

/// The rewritten kernel's name. Its arguments are a `record::SliceArguments`, then the original's.
inline constexpr const char* rewritten_kernel = "gridscope_kernel";

/// A PTX module: the recorder, and a kernel that does what the program does but
/// asks the recorder before each access and tells it of each variable and condition. Detail would slow every thread
/// down, so only a `detailed` kernel keeps any, and it does for all its threads.
std::string rewrite(const Program& program, std::span<const IndexAxis> index, bool detailed,
                    const RecorderText& recorder);

}  // namespace gridscope::gpu
