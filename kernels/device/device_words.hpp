#pragma once

// The recorder and the packer both use this header. Only nvcc compiles it.

#include "kernels/record/device_marks.hpp"

namespace gridscope::record {

/// CUDA's atomics take this type, and not `std::uint64_t`.
using Word = unsigned long long;

inline constexpr unsigned all_lanes = ~0U;

template <class T>
__device__ T* at(DeviceAddress address) {
  return reinterpret_cast<T*>(address);
}

// These atomics on global memory do not wait for an answer. CUDA's own allow for shared memory too, which takes many
// more instructions.
__device__ inline void send_max(std::uint64_t& target, Word value) {
  asm volatile("red.global.max.u64 [%0], %1;" ::"l"(&target), "l"(value));
}
__device__ inline void send_add(std::uint64_t& target, Word value) {
  asm volatile("red.global.add.u64 [%0], %1;" ::"l"(&target), "l"(value));
}
__device__ inline void send_or(std::uint32_t& target, std::uint32_t value) {
  asm volatile("red.global.or.b32 [%0], %1;" ::"l"(&target), "r"(value));
}

}  // namespace gridscope::record
