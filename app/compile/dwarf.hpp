#pragma once

// The debug sections of a PTX module, read by libdwarf into a plain tree.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/compile/debug_info.hpp"

namespace gridscope::dwarf {

/// The offset of an entry in `.debug_info`.
using Reference = std::uint64_t;

struct Entry {
  /// A `DW_TAG_` value.
  int tag = 0;
  std::string name;
  std::string linkage_name;
  std::optional<Reference> type;
  Count byte_size = 0;
  Count member_offset = 0;
  /// Of one axis of an array; 0 if it is not stated.
  Count length = 0;
  /// A `DW_ATE_` value.
  int encoding = 0;
  int line = 0;
  std::vector<DebugVariable::Home> homes;
  std::vector<Reference> children;
};

using Entries = std::map<Reference, Entry>;

Entries read_entries(const ptx::Module& module);

}  // namespace gridscope::dwarf
