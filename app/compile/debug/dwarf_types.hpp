#pragma once

// What the entries of debug information say about a type: its numbers, its axes and its members.

#include "app/compile/debug/dwarf.hpp"

namespace gridscope::dwarf {

/// The type of `entry`, seen through typedefs and qualifiers. Null for `void`.
const Entry* type_of(const Entries& entries, const Entry& entry);
std::optional<NumberType> number_type(const Entry* type);

/// What a variable holds, or what a pointer type points to. `depth` counts the pointers followed to get there.
Declared described(const Entries& entries, const Entry& holder, std::string name, int depth = 0);
/// The numbers and pointers in it.
std::vector<Parameter> members_of(const Entries& entries, const Entry& parameter);

/// A variable's bytes; 0 where they are not stated.
Count size_of(const Entries& entries, const Entry& variable);
/// `m.data`, or else the variable's own name.
std::string member_at(const Entries& entries, const Entry& variable, Count offset);

}  // namespace gridscope::dwarf
