#include "app/scene/files/carried_data.hpp"

#include <zlib.h>

#include "app/data/data_file.hpp"
#include "app/scene/edit/fills.hpp"
#include "app/scene/files/capture_file.hpp"

namespace gridscope {

std::string key_of(const SharedDataset& data) {
  const std::string& file = data.dataset->file;
  return fmt::format("{:08x}-{}", crc32_z(0, reinterpret_cast<const Bytef*>(file.data()), file.size()), file.size());
}

CarriedData::CarriedData(TomlSection& top, std::optional<std::filesystem::path> folder) : folder_(std::move(folder)) {
  std::map<std::string, std::string> texts;
  top.read("data", texts);
  Count left = Count{1} << 30;
  for (const auto& [key, text] : texts) {
    const Bytes bytes = unpacked(top, "data", text, left);
    std::string file(bytes.size(), '\0');
    bytes.read(0, std::as_writable_bytes(std::span(file)));
    try {
      carried_[key] = carried_dataset(std::move(file));
    } catch (const Error& error) {
      top.fail("data", error.what());
    }
  }
}

void CarriedData::read_fills(TomlSection& launch, Scene& scene) {
  std::map<std::string, std::string> fills;
  std::map<std::string, std::string> keys;
  launch.read("fill", fills);
  launch.read("data", keys);
  for (const auto& [array, fill] : fills) {
    if (!fill.starts_with(file_fill)) {
      scene.datasets.erase(array);
    } else if (!keys.contains(array)) {
      scene.datasets[array] = file_beside(launch, fill.substr(file_fill.size()));
    } else if (carried_.contains(keys[array])) {
      scene.datasets[array] = carried_[keys[array]];
    } else {
      launch.fail("data", fmt::format("the scene has lost the data of {}.", array));
    }
    scene.fills[array] = fill;
  }
}

/// A scene from someone else must not reach the user's other files, as a figure would then carry them.
SharedDataset CarriedData::file_beside(TomlSection& launch, const std::filesystem::path& name) {
  std::error_code unknown;
  if (!folder_ || name.has_parent_path() || std::filesystem::is_symlink(*folder_ / name, unknown))
    launch.fail("fill", fmt::format("'{}' must be a file in the same folder as a .toml scene.", name.string()));
  if (!read_.contains(name)) read_[name] = read_data_file(*folder_ / name);
  return read_[name];
}

}  // namespace gridscope
