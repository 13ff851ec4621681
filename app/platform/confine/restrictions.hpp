#pragma once

// Each restriction holds for this process and all that it starts, and cannot be lifted. A function throws if this
// system cannot enforce its restriction.

#include <array>
#include <cstdint>

#include "app/platform/process/confinement.hpp"

namespace gridscope {

/// Leaves only the confinement's files and the system's libraries and headers in reach.
void restrict_files(const Confinement& confinement);

/// A call that sets a limit or starts a program gets through the filter if its last two arguments, which it does not
/// use, are this key. The program that is started cannot learn the key.
using StartKey = std::array<std::uint64_t, 2>;

/// Leaves only the system calls that compute, and that use files which are in reach.
StartKey restrict_calls(Confinement::Role role);

/// Sets the kernel's own limits, which hold even while gridscope is suspended and cannot watch. This comes last, as a
/// process with a sanitiser can take no more memory afterwards.
void restrict_resources(const Confinement& confinement, const StartKey& key);

}  // namespace gridscope
