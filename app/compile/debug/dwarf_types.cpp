#include "app/compile/debug/dwarf_types.hpp"

#include <dwarf.h>
#include <fmt/format.h>

#include <algorithm>

namespace gridscope::dwarf {
namespace {

using Kind = NumberType::Kind;

/// Replaces an array type by that of its elements, and returns the array's shape.
Shape take_axes(const Entries& entries, const Entry*& type) {
  std::vector<Count> lengths;
  for (; type != nullptr && type->tag == DW_TAG_array_type; type = type_of(entries, *type)) {
    for (const Reference child : type->children) lengths.insert(lengths.begin(), entries.at(child).length);
  }
  Shape shape{.rank = std::clamp(static_cast<int>(lengths.size()), 1, axes)};
  for (int axis = 0; axis < std::ssize(lengths); ++axis) {
    Count& size = shape.size[std::min(axis, axes - 1)];
    size = saturating_product(size, std::max<Count>(lengths[axis], 0));
  }
  return shape;
}

bool is_pointer(const Entry& type) { return type.tag == DW_TAG_pointer_type || type.tag == DW_TAG_reference_type; }

Count bytes_of(const Entry& type) { return is_pointer(type) ? 8 : std::max<Count>(type.byte_size, 1); }

/// Calls `visit(name, offset, type)` for each part of `type` that is neither a struct nor an array, but for those past
/// `most_items` of an array.
void for_each_member(const Entries& entries, const Entry* type, const std::string& name, Count offset, Count most_items,
                     const auto& visit) {
  constexpr Count most_pointers = 4096;
  if (type == nullptr) return;
  if (type->tag == DW_TAG_array_type) {
    const Count length = take_axes(entries, type).size.volume();
    const Count items = std::min(length, type != nullptr && is_pointer(*type) ? most_pointers : most_items);
    for (Count i = 0; type != nullptr && i < items; ++i) {
      for_each_member(entries, type, fmt::format("{}[{}]", name, i), offset + i * bytes_of(*type), most_items, visit);
    }
    return;
  }
  if (type->tag != DW_TAG_structure_type && type->tag != DW_TAG_class_type) return visit(name, offset, *type);
  for (const Reference child : type->children) {
    const Entry& member = entries.at(child);
    if (member.tag != DW_TAG_member && member.tag != DW_TAG_inheritance) continue;
    for_each_member(entries, type_of(entries, member), member.name.empty() ? name : name + "." + member.name,
                    offset + member.member_offset, most_items, visit);
  }
}

}  // namespace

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

Declared described(const Entries& entries, const Entry& holder, std::string name, int depth) {
  constexpr int deepest = 3;
  const Entry* type = type_of(entries, holder);
  Declared declared{.name = std::move(name), .shape = take_axes(entries, type)};
  if (type == nullptr) return declared;
  declared.element = {.name = is_pointer(*type) ? "pointer" : type->name, .bytes = bytes_of(*type)};
  std::vector<std::optional<NumberType>> numbers;
  constexpr Count items_to_sample = 16;
  for_each_member(entries, type, "", 0, items_to_sample,
                  [&](const std::string& path, Count offset, const Entry& member) {
                    numbers.push_back(number_type(&member));
                    if (!is_pointer(member)) return;
                    PointerMember& pointer = declared.element.pointers.emplace_back(path, offset);
                    if (type_of(entries, member) == type) return;
                    pointer.target = std::make_shared<const ElementType>(
                        depth < deepest ? described(entries, member, "", depth + 1).element : ElementType());
                  });
  const std::optional<NumberType> first = numbers.empty() ? std::nullopt : numbers.front();
  if (first && std::ranges::count(numbers, first) == std::ssize(numbers)) declared.element.number = *first;
  if (type->name == "__half" || type->name == "__half2") declared.element.number = half_type;
  return declared;
}

std::vector<Parameter> members_of(const Entries& entries, const Entry& parameter) {
  std::vector<Parameter> members;
  const auto add = [&](const std::string& name, Count offset, const Entry& type) {
    if (is_pointer(type)) {
      const Declared pointee = described(entries, type, name);
      const Entry* target = type_of(entries, type);
      if (target != nullptr && target->tag == DW_TAG_subroutine_type)
        return members.push_back({name, offset, {Kind::untyped, 64}});
      const Count row = pointee.shape.size.volume();
      members.push_back({name, offset, {Kind::unsigned_integer, 64}, pointee.element, row > 1 ? row : 0});
    } else if (const std::optional<NumberType> number = number_type(&type)) {
      members.push_back({name, offset, *number});
    }
  };
  constexpr Count most_items = 1024;
  for_each_member(entries, type_of(entries, parameter), parameter.name, 0, most_items, add);
  return members;
}

Count size_of(const Entries& entries, const Entry& variable) {
  const Entry* type = type_of(entries, variable);
  const Count length = take_axes(entries, type).size.volume();
  return type == nullptr ? 0 : saturating_product(length, bytes_of(*type));
}

std::string member_at(const Entries& entries, const Entry& variable, Count offset) {
  const std::vector<Parameter> members = members_of(entries, variable);
  const auto found = std::ranges::find(members, offset, &Parameter::offset);
  return found == members.end() ? variable.name : found->name;
}

}  // namespace gridscope::dwarf
