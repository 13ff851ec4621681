#include "app/compile/debug/dwarf.hpp"

#include <dwarf.h>
#include <libdwarf.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include "app/base/error.hpp"

namespace gridscope::dwarf {
namespace {

template <auto Release>
struct Releaser {
  void operator()(auto* handle) const { Release(handle); }
};
using Session = std::unique_ptr<Dwarf_Debug_s, int (*)(Dwarf_Debug)>;
using LineTable = std::unique_ptr<Dwarf_Line_Context_s, Releaser<dwarf_srclines_dealloc_b>>;
using Die = std::unique_ptr<Dwarf_Die_s, Releaser<dwarf_dealloc_die>>;
using Attribute = std::unique_ptr<Dwarf_Attribute_s, Releaser<dwarf_dealloc_attribute>>;
using Locations = std::unique_ptr<Dwarf_Loc_Head_c_s, Releaser<dwarf_dealloc_loc_head_c>>;

/// An image has the sections as an assembler would lay them out. PTX has no code addresses, so a label's number stands
/// for its address.
struct Image {
  struct Section {
    std::string name;
    std::vector<Dwarf_Small> bytes;
  };
  /// As in ELF, section 0 is empty.
  std::vector<Section> sections = {{}};
  std::vector<std::string> labels = {""};
};

Image assemble(const ptx::Module& module) {
  Image image;
  std::map<std::string, std::uint64_t> addresses;
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Statement& statement : function.body) {
      if (const auto* label = std::get_if<ptx::Label>(&statement)) {
        addresses.emplace(label->name, image.labels.size());
        image.labels.push_back(label->name);
      }
    }
  }
  for (const auto& [name, data] : module.sections) {
    std::vector<Dwarf_Small>& bytes = image.sections.emplace_back(name).bytes;
    for (const ptx::Datum& datum : data) {
      const auto label = addresses.find(datum.value.name);
      const std::uint64_t value = datum.value.value + (label == addresses.end() ? 0 : label->second);
      for (int byte = 0; byte < datum.bytes; ++byte) bytes.push_back(static_cast<Dwarf_Small>(value >> (8 * byte)));
    }
  }
  return image;
}

std::vector<Image::Section>& sections_of(void* image) { return static_cast<Image*>(image)->sections; }

constexpr Dwarf_Obj_Access_Methods_a image_access = {
    .om_get_section_info =
        [](void* image, Dwarf_Unsigned index, Dwarf_Obj_Access_Section_a* info, int*) {
          const Image::Section& section = sections_of(image)[index];
          *info = {.as_name = section.name.c_str(), .as_size = section.bytes.size(), .as_entrysize = 1};
          return DW_DLV_OK;
        },
    .om_get_byte_order = [](void*) -> Dwarf_Small { return DW_END_little; },
    .om_get_length_size = [](void*) -> Dwarf_Small { return 4; },
    .om_get_pointer_size = [](void*) -> Dwarf_Small { return 8; },
    // libdwarf clears a table in proportion to this size, and wants every section to be smaller than it.
    .om_get_filesize =
        [](void* image) {
          Dwarf_Unsigned bytes = 4096;
          for (const Image::Section& section : sections_of(image)) bytes += section.bytes.size();
          return bytes;
        },
    .om_get_section_count = [](void* image) -> Dwarf_Unsigned { return sections_of(image).size(); },
    .om_load_section =
        [](void* image, Dwarf_Unsigned index, Dwarf_Small** data, int*) {
          *data = sections_of(image)[index].bytes.data();
          return DW_DLV_OK;
        }};

/// NVIDIA numbers a register by the letters of its name.
std::string register_name(Dwarf_Unsigned number) {
  std::string name;
  for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number & 0xff));
  return name;
}

class TreeReader {
 public:
  explicit TreeReader(const ptx::Module& module) : image_(assemble(module)) {
    Dwarf_Debug session = nullptr;
    found(dwarf_object_init_b(&access_, nullptr, nullptr, DW_GROUPNUMBER_ANY, &session, &error_));
    session_ = {session, dwarf_object_finish};
  }

  explicit TreeReader(const std::filesystem::path& program) : with_lines_(true) {
    Dwarf_Debug session = nullptr;
    found(dwarf_init_path(program.c_str(), nullptr, 0, DW_GROUPNUMBER_ANY, nullptr, nullptr, &session, &error_));
    session_ = {session, dwarf_finish};
  }

  Executable read() && {
    Dwarf_Die unit = nullptr;
    // libdwarf insists on a place for each of the header's fields.
    std::array<Dwarf_Unsigned, 4> sizes{};
    std::array<Dwarf_Half, 5> forms{};
    Dwarf_Sig8 signature{};
    while (session_ &&
           found(dwarf_next_cu_header_e(session_.get(), 1, &unit, &sizes[0], &forms[0], &sizes[1], &forms[1], &forms[2],
                                        &forms[3], &signature, &sizes[2], &sizes[3], &forms[4], &error_))) {
      const Die held(unit);
      read_tree(unit);
      if (with_lines_) read_lines(unit);
    }
    // One stretch of code may start where another ends.
    std::ranges::stable_sort(read_.lines, {}, [](const LineRow& row) { return std::pair(row.address, row.line != 0); });
    return std::move(read_);
  }

 private:
  bool found(int result) {
    if (result != DW_DLV_ERROR) return result == DW_DLV_OK;
    const std::string reason = dwarf_errmsg(error_);
    dwarf_dealloc_error(session_.get(), error_);
    throw Error("The debug information cannot be read: {}.", reason);
  }

  Attribute attribute(Dwarf_Die die, Dwarf_Half name) {
    Dwarf_Attribute value = nullptr;
    return Attribute(found(dwarf_attr(die, name, &value, &error_)) ? value : nullptr);
  }

  std::string text(Dwarf_Die die, Dwarf_Half name) {
    char* value = nullptr;
    return found(dwarf_die_text(die, name, &value, &error_)) ? value : "";
  }

  bool is_constant(const Attribute& held) {
    Dwarf_Half form = 0;
    return held && found(dwarf_whatform(held.get(), &form, &error_)) &&
           (form == DW_FORM_data1 || form == DW_FORM_data2 || form == DW_FORM_data4 || form == DW_FORM_data8 ||
            form == DW_FORM_udata);
  }

  /// Returns 0 for a number that is worked out as the program runs.
  Count number(Dwarf_Die die, Dwarf_Half name) {
    Dwarf_Unsigned value = 0;
    if (const Attribute held = attribute(die, name); is_constant(held))
      found(dwarf_formudata(held.get(), &value, &error_));
    return static_cast<Count>(value);
  }

  void read_lines(Dwarf_Die unit) {
    Dwarf_Unsigned version = 0;
    Dwarf_Small tables = 0;
    Dwarf_Line_Context context = nullptr;
    if (!found(dwarf_srclines_b(unit, &version, &tables, &context, &error_))) return;
    const LineTable table(context);
    Dwarf_Line* lines = nullptr;
    Dwarf_Signed count = 0;
    found(dwarf_srclines_from_linecontext(context, &lines, &count, &error_));
    for (Dwarf_Line line : std::span(lines, count)) {
      Dwarf_Addr address = 0;
      Dwarf_Unsigned number = 0;
      Dwarf_Bool ends = 0;
      char* name = nullptr;
      found(dwarf_lineaddr(line, &address, &error_));
      found(dwarf_lineno(line, &number, &error_));
      found(dwarf_lineendsequence(line, &ends, &error_));
      if (!found(dwarf_linesrc(line, &name, &error_))) continue;
      const auto [file, added] = file_numbers_.emplace(name, read_.files.size());
      if (added) read_.files.emplace_back(name);
      dwarf_dealloc(session_.get(), name, DW_DLA_STRING);
      read_.lines.push_back({static_cast<Count>(address), file->second, ends != 0 ? 0 : static_cast<int>(number)});
    }
  }

  Range code_of(Dwarf_Die function) {
    Dwarf_Addr begin = 0;
    if (!found(dwarf_lowpc(function, &begin, &error_))) return {0, 0};
    return {static_cast<Count>(begin), static_cast<Count>(begin) + number(function, DW_AT_high_pc)};
  }

  /// A place is a location that has a single operation. In PTX it may also be an offset from an address.
  struct Place {
    Dwarf_Small operation;
    Dwarf_Unsigned operand;
    /// The place holds from this label on, or always if the label is 0.
    Dwarf_Unsigned label;
  };

  std::vector<Place> places(Dwarf_Die die, Dwarf_Half name) {
    std::vector<Place> all;
    const Attribute held = attribute(die, name);
    Dwarf_Loc_Head_c head = nullptr;
    Dwarf_Unsigned count = 0;
    if (!held || !found(dwarf_get_loclist_c(held.get(), &head, &count, &error_))) return all;
    const Locations locations(head);
    for (Dwarf_Unsigned i = 0; i < count; ++i) {
      Place place{};
      Dwarf_Small kind = 0;
      Dwarf_Small source = 0;
      Dwarf_Bool unavailable = 0;
      Dwarf_Unsigned operations = 0;
      Dwarf_Unsigned unused = 0;
      Dwarf_Locdesc_c entry = nullptr;
      found(dwarf_get_locdesc_entry_d(head, i, &kind, &place.label, &unused, &unavailable, &unused, &unused,
                                      &operations, &entry, &source, &unused, &unused, &error_));
      if (operations != 1 && (operations != 2 || with_lines_)) continue;
      found(dwarf_get_location_op_value_c(entry, operations - 1, &place.operation, &place.operand, &unused, &unused,
                                          &unused, &error_));
      if (source == DW_LKIND_expression) place.label = 0;
      all.push_back(place);
    }
    return all;
  }

  Entry read_entry(Dwarf_Die die) {
    Dwarf_Half tag = 0;
    found(dwarf_tag(die, &tag, &error_));
    Entry entry{.tag = tag,
                .name = text(die, DW_AT_name),
                .linkage_name = text(die, DW_AT_MIPS_linkage_name),
                .byte_size = number(die, DW_AT_byte_size),
                .encoding = static_cast<int>(number(die, DW_AT_encoding)),
                .line = static_cast<int>(number(die, DW_AT_decl_line))};
    if (tag == DW_TAG_subrange_type) {
      entry.length = is_constant(attribute(die, DW_AT_upper_bound)) ? number(die, DW_AT_upper_bound) + 1
                                                                    : number(die, DW_AT_count);
    }
    if (const Attribute type = attribute(die, DW_AT_type)) {
      Dwarf_Off offset = 0;
      if (found(dwarf_global_formref(type.get(), &offset, &error_))) entry.type = offset;
    }
    if (with_lines_ && tag == DW_TAG_subprogram) entry.code = code_of(die);
    if (is_constant(attribute(die, DW_AT_data_member_location))) {
      entry.member_offset = number(die, DW_AT_data_member_location);
    } else {
      for (const Place& place : places(die, DW_AT_data_member_location)) {
        if (place.operation == DW_OP_plus_uconst) entry.member_offset = static_cast<Count>(place.operand);
      }
    }
    for (const Place& place : places(die, DW_AT_location)) {
      if (place.operation == (with_lines_ ? DW_OP_fbreg : DW_OP_plus_uconst))
        entry.frame_offset = static_cast<Count>(place.operand);
      if (place.operation == DW_OP_addr) entry.address = static_cast<Count>(place.operand);
      if (place.operation == DW_OP_regx && place.label < image_.labels.size()) {
        entry.homes.push_back({register_name(place.operand), image_.labels[place.label]});
      }
    }
    return entry;
  }

  Reference read_tree(Dwarf_Die die) {
    Entry entry = read_entry(die);
    Dwarf_Die next = nullptr;
    for (bool more = found(dwarf_child(die, &next, &error_)); more;) {
      const Die child(next);
      entry.children.push_back(read_tree(child.get()));
      more = found(dwarf_siblingof_c(child.get(), &next, &error_));
    }
    Dwarf_Off offset = 0;
    found(dwarf_dieoffset(die, &offset, &error_));
    read_.entries[offset] = std::move(entry);
    return offset;
  }

  Image image_;
  Dwarf_Obj_Access_Interface_a access_{&image_, &image_access};
  Dwarf_Error error_ = nullptr;
  Session session_{nullptr, dwarf_finish};
  bool with_lines_ = false;
  Executable read_;
  std::map<std::string, std::size_t> file_numbers_;
};

}  // namespace

Entries read_entries(const ptx::Module& module) {
  return module.sections.contains(".debug_info") ? TreeReader(module).read().entries : Entries();
}

Executable read_executable(const std::filesystem::path& program) { return TreeReader(program).read(); }

}  // namespace gridscope::dwarf
