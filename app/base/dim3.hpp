#pragma once

#include <array>
#include <cstdint>
#include <limits>

namespace gridscope {

/// A count is a number of threads, blocks, elements or bytes, or a position among them.
using Count = std::int64_t;

inline constexpr int axes = 3;

constexpr char axis_name(int axis) { return static_cast<char>('x' + axis); }
constexpr Count ceil_div(Count a, Count b) { return a / b + (a % b > 0 ? 1 : 0); }

/// The counts must not be negative. A product that is too large comes out as the largest `Count`.
constexpr Count saturating_product(Count a, Count b) {
  constexpr Count largest = std::numeric_limits<Count>::max();
  return b > 0 && a > largest / b ? largest : a * b;
}

/// A range holds the numbers [begin, end).
struct Range {
  Count begin;
  Count end;
  bool operator==(const Range&) const = default;
};

/// A `Dim3` is three sizes, or a position within three sizes.
struct Dim3 {
  Count x = 1;
  Count y = 1;
  Count z = 1;

  constexpr Count& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr Count operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr Count volume() const { return saturating_product(saturating_product(x, y), z); }
  /// Returns the number of axes up to the last one whose size is not 1.
  constexpr int rank() const { return z != 1 ? 3 : y != 1 ? 2 : 1; }
  /// Where several axes are equally long, this returns the last of them.
  constexpr int longest_axis() const { return z >= x && z >= y ? 2 : y >= x ? 1 : 0; }
  constexpr std::array<Count, axes> parts() const { return {x, y, z}; }

  /// Returns the position with this number, where x changes fastest.
  constexpr Dim3 position(Count number) const { return {number % x, number / x % y, number / x / y}; }
  constexpr Count number(const Dim3& at) const { return (at.z * y + at.y) * x + at.x; }
  constexpr bool contains(const Dim3& at) const {
    return at.x >= 0 && at.x < x && at.y >= 0 && at.y < y && at.z >= 0 && at.z < z;
  }

  bool operator==(const Dim3&) const = default;
};

/// A shape has the number of axes that the user chose, so 8 × 1 is two-dimensional. Sizes past the rank are 1.
struct Shape {
  Dim3 size;
  int rank = 1;
  bool operator==(const Shape&) const = default;
};

}  // namespace gridscope
