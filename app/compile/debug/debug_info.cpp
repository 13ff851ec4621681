#include "app/compile/debug/debug_info.hpp"

#include <dwarf.h>

#include <algorithm>

#include "app/compile/debug/dwarf_types.hpp"
#include "app/compile/debug/symbol_types.hpp"

namespace gridscope {
namespace {

using dwarf::Entries;
using dwarf::Entry;

void collect(const Entries& entries, const Entry& scope, DebugFunction& function) {
  for (const dwarf::Reference child : scope.children) {
    const Entry& entry = entries.at(child);
    if (entry.tag == DW_TAG_lexical_block) collect(entries, entry, function);
    if (entry.tag == DW_TAG_formal_parameter) function.parameters.push_back(members_of(entries, entry));
    if (const Entry* pointer = entry.name.starts_with(shared_pointer_prefix) ? type_of(entries, entry) : nullptr) {
      function.shared.push_back(described(entries, *pointer, entry.name.substr(shared_pointer_prefix.size())));
    }
    if (entry.tag != DW_TAG_variable) continue;
    if (const Entry* type = entry.frame_offset ? type_of(entries, entry) : nullptr) {
      const Count start = entry.frame_offset.value_or(0);
      function.in_local_memory.push_back(
          {entry.name, {start, start + size_of(entries, entry)}, type->tag == DW_TAG_array_type});
    }
    if (entry.homes.empty()) {
      function.shared.push_back(described(entries, entry, entry.name));
      continue;
    }
    const std::optional<NumberType> type = dwarf::number_type(type_of(entries, entry));
    if (type) function.variables.push_back({entry.name, entry.line, *type, entry.homes});
  }
}

}  // namespace

DebugInfo read_debug_info(const ptx::Module& module) {
  const Entries entries = dwarf::read_entries(module);
  DebugInfo info;
  for (const auto& [offset, entry] : entries) {
    if (entry.tag == DW_TAG_compile_unit || entry.tag == DW_TAG_namespace) {
      for (const dwarf::Reference child : entry.children) {
        const Entry& variable = entries.at(child);
        if (variable.tag == DW_TAG_variable) info.variables.push_back(described(entries, variable, variable.name));
      }
    }
    if (entry.tag != DW_TAG_subprogram) continue;
    DebugFunction function{.name = entry.name};
    collect(entries, entry, function);
    std::ranges::stable_sort(function.variables, {}, &DebugVariable::line);
    info.functions[entry.linkage_name.empty() ? entry.name : entry.linkage_name] = std::move(function);
  }
  return info;
}

}  // namespace gridscope
