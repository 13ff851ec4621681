// What Clang must know of CUDA to parse a source. It is never compiled to code. Functions that are missing here, such
// as atomicAdd, are errors to Clang, but their calls stay in the tree.

// Every function may call every other. NVRTC checks the execution spaces.
#pragma clang force_cuda_host_device begin

// Clang ignores the attributes that start with __gridscope. The parser finds them among the tokens.
#define __global__ __attribute__((global, __gridscope_kernel))
#define __device__ __attribute__((__gridscope_device))
#define __constant__ __device__
#define __managed__ __device__
#define __shared__ __attribute__((__gridscope_device, __gridscope_shared))
#define __host__ __attribute__((__gridscope_host))
#define __launch_bounds__(...) __attribute__((__gridscope_other(__VA_ARGS__)))
#define __maxnreg__(...) __attribute__((__gridscope_other(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((__gridscope_other(__VA_ARGS__)))
#define __grid_constant__
#define __noinline__ __attribute__((noinline))
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))

// An #if must take the branch that it would take under NVRTC.
#undef __clang__
#undef __clang_major__
#undef __llvm__
#undef __CUDA__
#undef __x86_64__
#undef __x86_64
#undef __amd64__
#undef __SSE__
#undef __SSE2__
#undef __unix__
#undef __linux__
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_DEBUG__ 1
#define __CUDA_ARCH__ 750
#define __CUDA_ARCH_LIST__ 750
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 88
#define __CUDA_RUNTIME_H__
#define CUDART_VERSION 13000
#define assert(...) assert(__VA_ARGS__)
#define NULL __null

using size_t = unsigned long;
using ptrdiff_t = long;
using clock_t = long;
using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;
using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;
enum cudaError { cudaSuccess };
using cudaError_t = cudaError;

#define __gridscope_vectors(name, T)                                                    \
  struct name##1 { T x; };                                                              \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                    \
  struct name##3 { T x, y, z; };                                                        \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };         \
  name##2 make_##name##2(T, T);                                                         \
  name##3 make_##name##3(T, T, T);                                                      \
  name##4 make_##name##4(T, T, T, T);
__gridscope_vectors(char, signed char)
__gridscope_vectors(uchar, unsigned char)
__gridscope_vectors(short, short)
__gridscope_vectors(ushort, unsigned short)
__gridscope_vectors(int, int)
__gridscope_vectors(uint, unsigned)
__gridscope_vectors(long, long)
__gridscope_vectors(ulong, unsigned long)
__gridscope_vectors(longlong, long long)
__gridscope_vectors(ulonglong, unsigned long long)
__gridscope_vectors(float, float)
__gridscope_vectors(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
constexpr int warpSize = 32;

// Clang would skip a whole function that has an unknown template among its parameters, and so miss its launches.
namespace std {
template <class...> class vector; template <class...> class map; template <class...> class unordered_map;
template <class...> class set; template <class...> class list; template <class...> class deque;
template <class...> class pair; template <class...> class tuple; template <class...> class optional;
template <class...> class unique_ptr; template <class...> class shared_ptr; template <class...> class function;
template <class...> class complex; template <class, size_t> class array; template <class, size_t = 0> class span;
}
namespace thrust {
template <class...> class host_vector; template <class...> class device_vector; template <class...> class device_ptr;
template <class...> class complex;
}

// Clang turns <<<...>>> into a call of this.
int cudaConfigureCall(dim3 grid, dim3 block, ...);
