// A scene file has each dataset once, in its table `data`, however many of its slides use it.
#pragma once

#include <filesystem>

#include "app/scene/files/toml_section.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {

/// Returns the dataset's name in that table.
std::string key_of(const SharedDataset& data);

class CarriedData {
 public:
  CarriedData(TomlSection& top, std::optional<std::filesystem::path> folder);

  /// Reads the fills of a launch, with the data of those that name a file.
  void read_fills(TomlSection& launch, Scene& scene);

 private:
  SharedDataset file_beside(TomlSection& launch, const std::filesystem::path& name);

  std::optional<std::filesystem::path> folder_;
  std::map<std::string, SharedDataset> carried_;
  std::map<std::filesystem::path, SharedDataset> read_;
};

}  // namespace gridscope
