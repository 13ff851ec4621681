#pragma once

// These functions read a type's numbers, axes and members from debug information.

#include "app/compile/debug/dwarf.hpp"

namespace gridscope::dwarf {

/// Returns the type of `entry`, seen through typedefs and qualifiers, or null for `void`.
const Entry* type_of(const Entries& entries, const Entry& entry);
std::optional<NumberType> number_type(const Entry* type);

/// Describes what a variable holds, or what a pointer type points to. `depth` counts the pointers followed to get
/// there.
Declared described(const Entries& entries, const Entry& holder, std::string name, int depth = 0);
/// Lists the numbers and pointers in a parameter.
std::vector<Parameter> members_of(const Entries& entries, const Entry& parameter);

/// Returns a variable's size in bytes, or 0 where that is not stated.
Count size_of(const Entries& entries, const Entry& variable);
/// Returns a name such as `m.data`, or else the variable's own name.
std::string member_at(const Entries& entries, const Entry& variable, Count offset);

}  // namespace gridscope::dwarf
