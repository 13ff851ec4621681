#pragma once

// These functions plan a launch that comes from a whole program.

#include "app/scene/scene.hpp"
#include "app/trace/launch.hpp"

namespace gridscope {

/// Lists the kernel's parameters, with their types and places.
std::string signature_of(const Program& program);

/// Returns the scene's capture, or null if the kernel's parameters or the data have changed since.
const Capture* capture_in_force(const Scene& scene, const Program& program);

/// Sets the capture's data, and the shapes of its arrays that are plain rows, from how the kernel uses its arguments.
/// Host code says only how many bytes there are.
void infer_shapes(const Program& program, const Dim3& grid, const Dim3& block, Capture& capture);

Array array_of(const CapturedArray& captured, record::Region region);

}  // namespace gridscope
