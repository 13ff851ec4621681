#include "app/host/process/host_code.hpp"

#include <dwarf.h>

#include <utility>

#include "app/compile/debug/dwarf_types.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;

/// Returns the last entry that starts at or below the address.
const dwarf::Entry* entry_from(const std::map<Count, const dwarf::Entry*>& entries, Address address) {
  const auto after = entries.upper_bound(static_cast<Count>(address));
  return after == entries.begin() ? nullptr : std::prev(after)->second;
}

bool holds(const Range& range, Address address) {
  return std::cmp_greater_equal(address, range.begin) && std::cmp_less(address, range.end);
}

}  // namespace

HostCode::HostCode(const Sources& sources, const fs::path& executable)
    : sources_(sources), build_folder_(executable.parent_path()), debug_(dwarf::read_executable(executable)) {
  for (const std::string& file : debug_.files) users_files_.push_back(users_file(file));
  for (const auto& [reference, entry] : debug_.entries) {
    if (entry.tag == DW_TAG_subprogram && entry.code.begin > 0) functions_[entry.code.begin] = &entry;
    if (entry.tag == DW_TAG_variable && entry.address) statics_[*entry.address] = &entry;
  }
}

fs::path HostCode::users_file(const fs::path& file) const {
  if (std::ranges::count(sources_.files, file, &SourceFile::path) > 0) return file;
  const fs::path within = file.lexically_relative(build_folder_);
  const std::string link = within.empty() ? "" : within.begin()->string();
  if (!link.starts_with("beside-") && !link.starts_with("include-")) return {};
  std::error_code unknown;
  return fs::weakly_canonical(file, unknown);
}

std::vector<Site> HostCode::sites_of(const runtime::Call& call) const {
  std::vector<Site> sites;
  for (const runtime::Frame& frame : call.frames) {
    const auto after =
        std::ranges::upper_bound(debug_.lines, static_cast<Count>(frame.instruction), {}, &dwarf::LineRow::address);
    if (after == debug_.lines.begin()) continue;
    const dwarf::LineRow& row = *std::prev(after);
    if (row.line > 0 && !users_files_[row.file].empty()) sites.push_back({users_files_[row.file], row.line});
  }
  return sites;
}

std::optional<HostVariable> HostCode::variable_at(Address address, const runtime::Call& call) const {
  for (const runtime::Frame& frame : call.frames) {
    const dwarf::Entry* function = entry_from(functions_, frame.instruction);
    if (function == nullptr || !holds(function->code, frame.instruction)) continue;
    if (std::optional<HostVariable> local = local_at(address, *function, frame)) return local;
  }
  const dwarf::Entry* variable = entry_from(statics_, address);
  return variable == nullptr ? std::nullopt : if_holds(*variable, variable->address.value_or(0), address);
}

std::optional<HostVariable> HostCode::local_at(Address address, const dwarf::Entry& scope,
                                               const runtime::Frame& frame) const {
  std::optional<HostVariable> found;
  for (const dwarf::Reference reference : scope.children) {
    const dwarf::Entry& child = debug_.entries.at(reference);
    std::optional<HostVariable> here;
    if (child.frame_offset) here = if_holds(child, static_cast<Count>(frame.base) + *child.frame_offset, address);
    if (child.tag == DW_TAG_lexical_block && (child.code.begin == 0 || holds(child.code, frame.instruction)))
      here = local_at(address, child, frame);
    // Scopes that are never open together may share a place. The variable that reaches furthest raises no false alarm.
    if (here && (!found || here->addresses.end > found->addresses.end)) found = std::move(here);
  }
  return found;
}

std::optional<HostVariable> HostCode::if_holds(const dwarf::Entry& variable, Count start, Address address) const {
  const Range addresses{start, start + size_of(debug_.entries, variable)};
  if (!holds(addresses, address)) return std::nullopt;
  return HostVariable{variable.name, addresses,
                      member_at(debug_.entries, variable, static_cast<Count>(address) - start)};
}

}  // namespace gridscope
