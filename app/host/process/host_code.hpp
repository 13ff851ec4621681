#pragma once

// The lines and variables of a program's host code, from its debug information.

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
  /// What is at the address that was asked about: `m.data`.
  std::string member;
};

class HostCode {
 public:
  HostCode(const Sources& sources, const std::filesystem::path& executable);

  /// The lines of the user's own that led to a call, the innermost first.
  std::vector<Site> sites_of(const runtime::Call& call) const;
  /// A static variable, or one of a function that is waiting for the call.
  std::optional<HostVariable> variable_at(Address address, const runtime::Call& call) const;
  /// The statement at a line, on one line.
  const std::string& statement_at(const Site& site);

  /// The path by which the user knows a file of the build. Empty for the toolkit's and the system's.
  std::filesystem::path users_file(const std::filesystem::path& file) const;

 private:
  std::optional<HostVariable> local_at(Address address, const dwarf::Entry& scope, const runtime::Frame& frame) const;
  std::optional<HostVariable> if_holds(const dwarf::Entry& variable, Count start, Address address) const;

  const Sources& sources_;
  std::filesystem::path build_folder_;
  dwarf::Executable debug_;
  /// By the executable's files.
  std::vector<std::filesystem::path> users_files_;
  /// By their first addresses.
  std::map<Count, const dwarf::Entry*> functions_;
  std::map<Count, const dwarf::Entry*> statics_;
  std::map<Site, std::string> statements_;
};

}  // namespace gridscope
