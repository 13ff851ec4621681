#pragma once

// libdwarf reads the debug sections of a PTX module or of a host program into this plain tree.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/compile/debug/debug_info.hpp"

namespace gridscope::dwarf {

/// This is the offset of an entry in `.debug_info`.
using Reference = std::uint64_t;

struct Entry {
  /// The tag is a `DW_TAG_` value.
  int tag = 0;
  std::string name;
  std::string linkage_name;
  std::optional<Reference> type;
  Count byte_size = 0;
  Count member_offset = 0;
  /// One axis of an array has this length, or 0 if it is not stated.
  Count length = 0;
  /// The encoding is a `DW_ATE_` value.
  int encoding = 0;
  int line = 0;
  std::vector<DebugVariable::Home> homes;
  std::vector<Reference> children;
  /// This is the offset of a variable in its function's local memory.
  std::optional<Count> frame_offset;
  /// Only host code has these two: a static's address, and a function's code.
  std::optional<Count> address;
  Range code{0, 0};
};

using Entries = std::map<Reference, Entry>;

Entries read_entries(const ptx::Module& module);

/// The code from `address` on comes from this line, or with a line of 0 from none.
struct LineRow {
  Count address = 0;
  /// The file is a position in `Executable::files`.
  std::size_t file = 0;
  int line = 0;
};

struct Executable {
  Entries entries;
  std::vector<std::string> files;
  /// The rows are sorted by address.
  std::vector<LineRow> lines;
};

Executable read_executable(const std::filesystem::path& program);

}  // namespace gridscope::dwarf
