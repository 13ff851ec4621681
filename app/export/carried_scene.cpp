#include "app/export/carried_scene.hpp"

#include <expat.h>
#include <zlib.h>

#include <memory>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/data/data_file.hpp"
#include "app/draw/unicode.hpp"
#include "app/platform/files.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope {
namespace {

constexpr std::size_t png_signature = 8;
/// A chunk's length, type and checksum take this many bytes.
constexpr std::size_t chunk_frame = 12;

std::string big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

/// The five zeros say that the text is not compressed and has no language.
std::string text_chunk_start(std::string_view keyword) {
  return fmt::format("iTXt{}{}", keyword, std::string(5, '\0'));
}

std::string scene_in_png(std::string_view png) {
  const std::string start = text_chunk_start(scene_keyword);
  for (std::size_t at = png_signature; at + chunk_frame <= png.size();) {
    std::size_t length = 0;
    for (const char byte : png.substr(at, 4)) length = length << 8 | static_cast<unsigned char>(byte);
    const std::string_view chunk = png.substr(at + 4, length + 4);
    if (chunk.size() == length + 4 && chunk.starts_with(start)) return std::string(chunk.substr(start.size()));
    at += length + chunk_frame;
  }
  return "";
}

std::string read_within_limit(const std::filesystem::path& file) {
  // A figure has its picture beside its scene.
  const std::size_t largest = largest_scene_file + largest_scene_file / 2;
  if (std::error_code unknown; std::filesystem::file_size(file, unknown) > largest && !unknown)
    throw Error("{} is larger than the {} MiB that a scene or a figure can be.", file.string(), largest >> 20);
  return read_file(file);
}

std::string scene_in_svg(const std::filesystem::path& file, std::string_view svg) {
  struct Search {
    bool inside = false;
    std::string text;
  } search;
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreateNS(nullptr, ' '),
                                                                       XML_ParserFree);
  XML_SetUserData(parser.get(), &search);
  XML_SetElementHandler(
      parser.get(),
      [](void* state, const char* name, const char**) {
        static_cast<Search*>(state)->inside = name == fmt::format("{} scene", scene_namespace);
      },
      [](void* state, const char*) { static_cast<Search*>(state)->inside = false; });
  XML_SetCharacterDataHandler(parser.get(), [](void* state, const char* text, int length) {
    if (auto& found = *static_cast<Search*>(state); found.inside) found.text.append(text, length);
  });
  if (XML_Parse(parser.get(), svg.data(), static_cast<int>(svg.size()), 1) != XML_STATUS_OK)
    throw Error("{} is damaged: {}.", file.string(), XML_ErrorString(XML_GetErrorCode(parser.get())));
  return search.text;
}

}  // namespace

void add_png_text(std::string& png, std::string_view keyword, std::string_view text) {
  const std::string chunk = text_chunk_start(keyword) + valid_utf8(text);
  const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
  // The new chunk goes ahead of the closing chunk, which is empty.
  png.insert(png.size() - chunk_frame, big_endian(chunk.size() - 4) + chunk + big_endian(checksum));
}

bool is_only_data(const std::filesystem::path& file) {
  return is_data_file(file) && (ending_of(file) != ".png" || scene_in_png(read_within_limit(file)).empty());
}

Document open_document(const std::filesystem::path& file) {
  const std::string ending = ending_of(file);
  if (is_source_file(file)) return document_of_source(file);
  if (is_only_data(file)) {
    read_data_file(file);
    throw Error(
        "{0} is {1}, and carries no scene. To run a kernel on it, add --fill ARRAY=file:{0} to a lesson or a .cu file.",
        file.string(), is_any_of(ending, {".png", ".jpg", ".jpeg"}) ? "an ordinary picture" : "data");
  }
  if (ending != ".toml" && ending != ".png" && ending != ".svg") {
    throw Error(
        "{} is not a scene. gridscope opens .cu files, .toml scenes, and the .png and .svg figures that it exported.",
        file.string());
  }
  const std::string contents = read_within_limit(file);
  if (ending == ".toml") return read_scene(contents, file.string(), std::nullopt, file.parent_path());
  const std::string scene = ending == ".png" ? scene_in_png(contents) : scene_in_svg(file, contents);
  if (scene.empty())
    throw Error("{} carries no scene. It was not exported by gridscope, or lost it in another program.", file.string());
  return read_scene(scene, "the scene in " + file.string());
}

}  // namespace gridscope
