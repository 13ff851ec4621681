#pragma once

// These are the types of a kernel's parameters and arrays, as its author wrote them.

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/program/number_type.hpp"

namespace gridscope {

struct ElementType;

/// This is a pointer inside an element.
struct PointerMember {
  /// The name is like `.data`, or empty where the element is the pointer.
  std::string name;
  Count offset = 0;
  /// The target is null where the pointer leads to more elements like its own, as in a list.
  std::shared_ptr<const ElementType> target;
};

struct ElementType {
  std::string name = "char";
  Count bytes = 1;
  /// The element is made of numbers of this type, or of untyped bytes if they are not all alike.
  NumberType number{NumberType::Kind::untyped, 8};

  std::vector<PointerMember> pointers;

  Count numbers() const { return std::max<Count>(bytes / number.bytes(), 1); }
  bool is_one_number() const { return number.kind != NumberType::Kind::untyped && number.bytes() == bytes; }
};

/// This is an array that the source itself declares. A lone variable is an array of one.
struct Declared {
  std::string name;
  ElementType element;
  Shape shape;
};

/// This is a kernel's parameter, or one member of a struct that is passed by value.
struct Parameter {
  /// The name is like `n` or `m.data`.
  std::string name;
  /// In a `DebugFunction` the offset counts into the PTX parameter. In a `Program` it counts into all the arguments.
  Count offset = 0;
  /// A pointer to a function is untyped.
  NumberType type;
  /// Only a pointer has an element type.
  std::optional<ElementType> element;
  /// This is the 8 of `float A[][8]`, or 0 for a plain pointer.
  Count row_length = 0;
};

}  // namespace gridscope
