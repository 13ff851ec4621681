#include "app/compile/debug_info.hpp"

#include <dwarf.h>

#include <algorithm>

#include "app/compile/dwarf.hpp"

namespace gridscope {
namespace {

using dwarf::Entries;
using dwarf::Entry;
using Kind = NumberType::Kind;

/// The type of `entry`, seen through typedefs and qualifiers. Null for `void`.
const Entry* type_of(const Entries& entries, const Entry& entry) {
  const auto found = entry.type ? entries.find(*entry.type) : entries.end();
  if (found == entries.end() || found->second.tag == DW_TAG_unspecified_type) return nullptr;
  const int tag = found->second.tag;
  const bool alias =
      tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type || tag == DW_TAG_restrict_type;
  return alias ? type_of(entries, found->second) : &found->second;
}

std::optional<NumberType> number_type(const Entry* type) {
  if (type == nullptr || type->byte_size < 1 || type->byte_size > 8) return std::nullopt;
  const int bits = static_cast<int>(type->byte_size) * 8;
  if (type->tag == DW_TAG_enumeration_type) return NumberType{Kind::signed_integer, bits};
  if (type->tag != DW_TAG_base_type) return std::nullopt;
  if (type->encoding == DW_ATE_float) return NumberType{Kind::floating, bits};
  const bool is_signed = type->encoding == DW_ATE_signed || type->encoding == DW_ATE_signed_char;
  return NumberType{is_signed ? Kind::signed_integer : Kind::unsigned_integer, bits};
}

/// Calls `visit(name, offset, type)` for each part of `entry` that is not a struct itself.
void for_each_member(const Entries& entries, const Entry& entry, const std::string& name, Count offset,
                     const auto& visit) {
  const Entry* type = type_of(entries, entry);
  if (type == nullptr) return;
  if (type->tag != DW_TAG_structure_type && type->tag != DW_TAG_class_type) return visit(name, offset, *type);
  for (const dwarf::Reference child : type->children) {
    const Entry& member = entries.at(child);
    if (member.tag != DW_TAG_member) continue;
    for_each_member(entries, member, name + "." + member.name, offset + member.member_offset, visit);
  }
}

ElementType element_type(const Entries& entries, const Entry& pointer) {
  const Entry* type = type_of(entries, pointer);
  if (type == nullptr) return {};
  if (type->tag == DW_TAG_pointer_type) return {"pointer", 8, {Kind::untyped, 64}};
  ElementType element{.name = type->name, .bytes = std::max<Count>(type->byte_size, 1)};
  std::vector<std::optional<NumberType>> numbers;
  for_each_member(entries, pointer, "", 0,
                  [&](const std::string&, Count, const Entry& member) { numbers.push_back(number_type(&member)); });
  const std::optional<NumberType> first = numbers.empty() ? std::nullopt : numbers.front();
  if (first && std::ranges::count(numbers, first) == std::ssize(numbers)) element.number = *first;
  return element;
}

std::vector<Parameter> members_of(const Entries& entries, const Entry& parameter) {
  std::vector<Parameter> members;
  for_each_member(entries, parameter, parameter.name, 0, [&](const std::string& name, Count offset, const Entry& type) {
    if (type.tag == DW_TAG_pointer_type) {
      members.push_back({name, offset, {Kind::unsigned_integer, 64}, element_type(entries, type)});
    } else if (const std::optional<NumberType> number = number_type(&type)) {
      members.push_back({name, offset, *number});
    }
  });
  return members;
}

void collect(const Entries& entries, const Entry& scope, DebugFunction& function) {
  for (const dwarf::Reference child : scope.children) {
    const Entry& entry = entries.at(child);
    if (entry.tag == DW_TAG_lexical_block) collect(entries, entry, function);
    if (entry.tag == DW_TAG_formal_parameter) function.parameters.push_back(members_of(entries, entry));
    if (entry.tag != DW_TAG_variable || entry.homes.empty()) continue;
    const std::optional<NumberType> type = number_type(type_of(entries, entry));
    if (type && type->is_integer()) function.variables.push_back({entry.name, entry.line, *type, entry.homes});
  }
}

}  // namespace

std::map<std::string, DebugFunction> read_debug_info(const ptx::Module& module) {
  const Entries entries = dwarf::read_entries(module);
  std::map<std::string, DebugFunction> functions;
  for (const auto& [offset, entry] : entries) {
    if (entry.tag != DW_TAG_subprogram) continue;
    DebugFunction function{.name = entry.name};
    collect(entries, entry, function);
    std::ranges::stable_sort(function.variables, {}, &DebugVariable::line);
    functions[entry.linkage_name.empty() ? entry.name : entry.linkage_name] = std::move(function);
  }
  return functions;
}

}  // namespace gridscope
