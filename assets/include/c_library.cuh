// What device code takes from the C library and NVRTC lacks. Each name has a line of its own, which is left out for a
// source that declares the name itself.

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using intptr_t = long;
using ssize_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;
using uintptr_t = unsigned long;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;

#define __NVCC__ 1
#define __linux__ 1
// nvcc only warns of this word, which C++17 dropped.
#define register

#define CHAR_BIT 8
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-9223372036854775807L - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN (-9223372036854775807LL - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MIN (-9223372036854775807L - 1)
#define INT64_MAX 9223372036854775807L
#define UINT64_MAX 18446744073709551615UL
#define SIZE_MAX 18446744073709551615UL
#define RAND_MAX 2147483647

__device__ consteval float __float_of_bits(unsigned bits) { return __builtin_bit_cast(float, bits); }
#define FLT_MIN 0x1p-126F
#define FLT_MAX 0x1.fffffep127F
#define FLT_EPSILON 0x1p-23F
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_EPSILON 0x1p-52
#define INFINITY __float_of_bits(0x7f800000)
#define HUGE_VALF __float_of_bits(0x7f800000)
#define HUGE_VAL double(__float_of_bits(0x7f800000))
#define NAN __float_of_bits(0x7fc00000)

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#define CUDART_PI_F 3.141592654F
#define CUDART_INF_F __float_of_bits(0x7f800000)

// CUDA has removed the shuffles and the votes without a mask, and course code still uses them.
template <class T> __device__ T __shfl(T x, int lane, int width = 32) { return __shfl_sync(__activemask(), x, lane, width); }
template <class T> __device__ T __shfl_up(T x, int by, int width = 32) { return __shfl_up_sync(__activemask(), x, by, width); }
template <class T> __device__ T __shfl_down(T x, int by, int width = 32) { return __shfl_down_sync(__activemask(), x, by, width); }
template <class T> __device__ T __shfl_xor(T x, int bits, int width = 32) { return __shfl_xor_sync(__activemask(), x, bits, width); }
#define __ballot(holds) __ballot_sync(__activemask(), holds)
#define __any(holds) __any_sync(__activemask(), holds)
#define __all(holds) __all_sync(__activemask(), holds)

// Kernels beside cuFFT and cuBLAS use these names for their elements.
using cuComplex = float2;
using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cufftComplex = float2;
using cufftDoubleComplex = double2;
using cufftReal = float;
using cufftDoubleReal = double;
#define make_cuComplex make_float2
#define make_cuFloatComplex make_float2
#define make_cuDoubleComplex make_double2
