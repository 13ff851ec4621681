#include "app/scene/files/capture_file.hpp"

#include <fmt/ranges.h>
#include <zlib.h>

#include <charconv>

#include "app/base/limits.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope {
namespace {

Bytes read_bytes(TomlSection& section, std::string_view key, Count& left) {
  std::string text;
  section.read(key, text);
  return unpacked(section, key, text, left);
}

/// Unlike the sizes that a user types, these may be 0.
Shape read_shape(TomlSection& section, std::string_view key) {
  const std::vector<std::string> parts = section.texts(key).value_or(std::vector<std::string>{"1"});
  Shape shape{.rank = static_cast<int>(parts.size())};
  bool good = shape.rank >= 1 && shape.rank <= axes;
  for (int axis = 0; good && axis < shape.rank; ++axis) {
    const std::string_view part = parts[axis];
    good = std::from_chars(part.begin(), part.end(), shape.size[axis]).ptr == part.end() && shape.size[axis] >= 0;
  }
  if (!good) section.fail(key, "expected one to three sizes.");
  return shape;
}

Ranges read_ranges(TomlSection& section, std::string_view key, Count& left) {
  const Bytes bytes = read_bytes(section, key, left);
  Ranges ranges;
  for (Count at = 0; at < bytes.size(); at += sizeof(Range)) {
    const auto stretch = bytes.get<Range>(at);
    if (stretch.begin < ranges.end() || stretch.end <= stretch.begin || stretch.end > max_array_bytes)
      section.fail(key, "these bytes are damaged.");
    ranges.add(stretch);
  }
  return ranges;
}

CapturedArray read_array(TomlSection& section, Count& left) {
  CapturedArray array{.shape = read_shape(section, "shape"), .contents = read_bytes(section, "contents", left)};
  section.read("name", array.name);
  section.choose("where", array.where, whereabouts_names);
  section.read("element", array.element);
  section.read("element_bytes", array.element_bytes);
  if (array.element_bytes < 1 || array.element_bytes > max_array_bytes)
    section.fail("element_bytes", "expected a size.");
  section.read("number", array.number);
  section.read("padding", array.padding);
  if (array.padding < 0 || array.padding > array.shape.size.x) section.fail("padding", "expected part of a row.");
  section.read("partial", array.partial);
  section.read("preset", array.preset);
  array.unset = read_ranges(section, "unset", left);
  array.gaps = read_ranges(section, "gaps", left);
  section.finish();
  return array;
}

}  // namespace

Bytes unpacked(const TomlSection& section, std::string_view key, std::string_view text, Count& left) {
  if (text.empty()) return {};
  Count size = 0;
  const char* at = std::from_chars(text.begin(), text.end(), size).ptr;
  bool good = size > 0 && size <= left && at != text.end() && *at == ':' && (text.end() - at) % 2 == 1;
  if (good) ++at;
  std::vector<Bytef> packed;
  for (; good && at != text.end(); at += 2) good = std::from_chars(at, at + 2, packed.emplace_back(), 16).ptr == at + 2;
  std::vector<std::byte> bytes(good ? size : 0);
  uLongf length = bytes.size();
  if (!good || uncompress(reinterpret_cast<Bytef*>(bytes.data()), &length, packed.data(), packed.size()) != Z_OK ||
      length != bytes.size())
    section.fail(key, "these bytes are damaged.");
  left -= size;
  return Bytes(bytes);
}

std::string packed_text(const Bytes& bytes) {
  if (bytes.empty()) return "";
  std::vector<Bytef> plain(bytes.size());
  bytes.read(0, std::as_writable_bytes(std::span(plain)));
  uLongf length = compressBound(plain.size());
  std::vector<Bytef> packed(length);
  if (compress2(packed.data(), &length, plain.data(), plain.size(), Z_BEST_SPEED) != Z_OK) throw std::bad_alloc();
  return fmt::format("{}:{:02x}", bytes.size(), fmt::join(std::span(packed).first(length), ""));
}

std::string packed_text(const Ranges& ranges) {
  return packed_text(Bytes(std::as_bytes(std::span(ranges.stretches()))));
}

Capture read_capture(TomlSection section) {
  // The limit has room for the arguments too.
  Count left = 2 * most_saved_bytes;
  Capture capture{.data = read_shape(section, "n"), .arguments = read_bytes(section, "arguments", left)};
  section.read("signature", capture.signature);
  section.read("shared_limit", capture.shared_limit);
  if (capture.shared_limit < 0 || capture.shared_limit > max_opt_in_shared_bytes)
    section.fail("shared_limit", "expected a size that a block can have.");
  std::map<std::string, std::string> variables;
  section.read("variables", variables);
  for (const auto& [name, text] : variables) capture.variables[name] = unpacked(section, "variables", text, left);
  for (TomlSection& array : section.sections("array")) capture.arrays.push_back(read_array(array, left));
  section.finish();
  return capture;
}

}  // namespace gridscope
