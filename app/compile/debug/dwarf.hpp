#pragma once

// The debug sections of a PTX module or of a host program, read by libdwarf into a plain tree.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/compile/debug/debug_info.hpp"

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
  /// Of the host's: a variable's place from its frame's address or in the program, and a function's code.
  std::optional<Count> frame_offset;
  std::optional<Count> address;
  Range code{0, 0};
};

using Entries = std::map<Reference, Entry>;

Entries read_entries(const ptx::Module& module);

/// The code from `address` on comes from this line, or with a line of 0 from none.
struct LineRow {
  Count address = 0;
  /// A position in `Executable::files`.
  std::size_t file = 0;
  int line = 0;
};

struct Executable {
  Entries entries;
  std::vector<std::string> files;
  /// By address.
  std::vector<LineRow> lines;
};

Executable read_executable(const std::filesystem::path& program);

}  // namespace gridscope::dwarf
