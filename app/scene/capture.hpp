#pragma once

// A capture holds the arguments and memory that a whole program gave one of its launches.

#include <map>
#include <string>
#include <vector>

#include "app/base/bytes.hpp"
#include "app/base/limits.hpp"
#include "app/base/ranges.hpp"

namespace gridscope {

/// A pointer that the kernel was given leads to one of these.
enum class Whereabouts : std::uint8_t { device, host, freed };

struct CapturedArray {
  std::string name;
  Whereabouts where = Whereabouts::device;
  /// These are an element's type, its size, and PTX's name for its numbers, such as `float2`, 8 and `f32`.
  std::string element = "char";
  Count element_bytes = 1;
  std::string number = "b8";
  Shape shape;
  /// This many elements at the end of each row are only there for the pitch.
  Count padding = 0;
  /// Other launches cover what this one leaves out of a partial array.
  bool partial = false;
  /// Host code gave every element of a preset array a value.
  bool preset = false;
  /// See `Array`.
  Ranges unset;
  Ranges gaps;
  /// The contents are empty where they were too large to keep.
  Bytes contents;

  bool operator==(const CapturedArray&) const = default;
};

/// A capture uses the engines' addresses: the first array is in the first region, and so on.
struct Capture {
  /// The capture applies while the kernel has these parameters and the scene has this data.
  std::string signature;
  Shape data;
  Bytes arguments;
  std::vector<CapturedArray> arrays;
  /// These are the contents of `__constant__` and `__device__` variables, by name.
  std::map<std::string, Bytes> variables;
  Count shared_limit = max_shared_bytes;

  Count bytes() const {
    Count total = 0;
    for (const CapturedArray& array : arrays) total += array.contents.size();
    for (const auto& [name, contents] : variables) total += contents.size();
    return total;
  }

  /// The sizes and the arguments stay.
  void drop_contents() {
    for (CapturedArray& array : arrays) array.contents = {};
    variables.clear();
  }

  bool operator==(const Capture&) const = default;
};

}  // namespace gridscope
