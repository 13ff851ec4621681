// What device code takes from namespace std.

namespace std {

using ::ptrdiff_t, ::size_t, ::memcpy, ::memset, ::printf;
using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;
using uintptr_t = unsigned long;

using ::abs, ::fabs, ::fmin, ::fmax, ::fmod, ::fma, ::copysign, ::ceil, ::floor, ::round, ::trunc, ::rint, ::lround;
using ::sqrt, ::cbrt, ::hypot, ::pow, ::exp, ::exp2, ::expm1, ::log, ::log2, ::log10, ::log1p, ::erf;
using ::sin, ::cos, ::tan, ::asin, ::acos, ::atan, ::atan2, ::sinh, ::cosh, ::tanh, ::isnan, ::isinf, ::isfinite;

// By value, so that an element is read on the caller's line and once.
template <class T> __device__ constexpr T min(T a, T b) { return b < a ? b : a; }
template <class T> __device__ constexpr T max(T a, T b) { return a < b ? b : a; }
template <class T> __device__ constexpr T clamp(T x, T low, T high) { return x < low ? low : high < x ? high : x; }

template <class A, class B> constexpr bool is_same_v = false;
template <class A> constexpr bool is_same_v<A, A> = true;
template <class A, class B> struct is_same { static constexpr bool value = is_same_v<A, B>; };

template <class T> struct numeric_limits {
  static constexpr bool is_signed = T(-1) < T(0);
  __device__ static constexpr T max() { return T(~0ULL >> (64 - 8 * sizeof(T) + is_signed)); }
  __device__ static constexpr T min() { return T(~max()); }
  __device__ static constexpr T lowest() { return min(); }
};
template <> struct numeric_limits<float> {
  __device__ static constexpr float max() { return 0x1.fffffep127F; }
  __device__ static constexpr float min() { return 0x1p-126F; }
  __device__ static constexpr float lowest() { return -max(); }
  __device__ static constexpr float epsilon() { return 0x1p-23F; }
  __device__ static constexpr float infinity() { return __float_of_bits(0x7f800000); }
};
template <> struct numeric_limits<double> {
  __device__ static constexpr double max() { return 0x1.fffffffffffffp1023; }
  __device__ static constexpr double min() { return 0x1p-1022; }
  __device__ static constexpr double lowest() { return -max(); }
  __device__ static constexpr double epsilon() { return 0x1p-52; }
  __device__ static constexpr double infinity() { return __float_of_bits(0x7f800000); }
};

}  // namespace std
