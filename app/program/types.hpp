#pragma once

// The types of a kernel's parameters and arrays, as its author wrote them.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/program/number_type.hpp"

namespace gridscope {

struct ElementType;

/// A pointer inside an element.
struct PointerMember {
  /// `.data`; empty where the element is the pointer.
  std::string name;
  Count offset = 0;
  /// Null where it leads to more elements like its own, as in a list.
  std::shared_ptr<const ElementType> target;
};

/// What a pointer points to.
struct ElementType {
  std::string name = "char";
  Count bytes = 1;
  /// The numbers that it is made of. Untyped bytes if they are not all alike.
  NumberType number{NumberType::Kind::untyped, 8};

  std::vector<PointerMember> pointers;

  bool is_one_number() const { return number.kind != NumberType::Kind::untyped && number.bytes() == bytes; }
};

/// An array that the source itself declares. A lone variable is an array of one.
struct Declared {
  std::string name;
  ElementType element;
  Shape shape;
};

/// A kernel's parameter, or one member of a struct that is passed by value.
struct Parameter {
  /// `n`, `m.data`
  std::string name;
  /// In `DebugFunction`, bytes into its PTX parameter; in `Program`, into all of them together.
  Count offset = 0;
  NumberType type;
  /// Set for a pointer.
  std::optional<ElementType> element;
  /// The 8 of `float A[][8]`; else 0.
  Count row_length = 0;
};

}  // namespace gridscope
