#pragma once

// The debug information of a program's host code gives its lines and variables.

#include <map>
#include <optional>

#include "app/compile/debug/dwarf.hpp"
#include "app/host/build/build.hpp"
#include "app/host/process/host_process.hpp"
#include "app/host/site.hpp"

namespace gridscope {

struct HostVariable {
  std::string name;
  Range addresses;
  /// This member, such as `m.data`, is at the address that was asked about.
  std::string member;
};

class HostCode {
 public:
  HostCode(const Sources& sources, const std::filesystem::path& executable);

  /// Returns the user's own lines that led to a call, the innermost first.
  std::vector<Site> sites_of(const runtime::Call& call) const;
  /// Finds a static variable, or a local of a function that is waiting for the call.
  std::optional<HostVariable> variable_at(Address address, const runtime::Call& call) const;
  /// Returns the path by which the user knows a file of the build. It is empty for the toolkit's and the system's
  /// files.
  std::filesystem::path users_file(const std::filesystem::path& file) const;

 private:
  std::optional<HostVariable> local_at(Address address, const dwarf::Entry& scope, const runtime::Frame& frame) const;
  std::optional<HostVariable> if_holds(const dwarf::Entry& variable, Count start, Address address) const;

  const Sources& sources_;
  std::filesystem::path build_folder_;
  dwarf::Executable debug_;
  /// The list has a path for each of the executable's files.
  std::vector<std::filesystem::path> users_files_;
  /// The key is an entry's first address.
  std::map<Count, const dwarf::Entry*> functions_;
  std::map<Count, const dwarf::Entry*> statics_;
};

}  // namespace gridscope
