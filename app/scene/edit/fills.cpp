#include "app/scene/edit/fills.hpp"

#include <span>

#include "app/base/error.hpp"
#include "app/data/codecs.hpp"

namespace gridscope {

bool is_own_data(std::string_view fill) {
  return fill.starts_with(list_fill) || fill.starts_with(text_fill) || fill.starts_with(file_fill);
}

std::shared_ptr<const Dataset> dataset_for(const Scene& scene, const std::string& array) {
  const auto found = scene.fills.find(array);
  if (found == scene.fills.end() || !is_own_data(found->second)) return nullptr;
  const std::string_view fill = found->second;
  const std::string_view rest = fill.substr(fill.find(':') + 1);
  try {
    if (fill.starts_with(list_fill)) return std::make_shared<const Dataset>(decode_list(rest));
    if (scene.datasets.contains(array)) return scene.datasets.at(array).dataset;
    if (fill.starts_with(file_fill)) throw Error("Drop the file on the window, or choose it in the array's menu.");
    const std::span bytes = std::as_bytes(std::span(rest));
    const Dataset text{{{std::ssize(rest)}}, 0, {NumberType::Kind::unsigned_integer, 8}, {bytes.begin(), bytes.end()}};
    require_usable(text.shape, "letters");
    return std::make_shared<const Dataset>(text);
  } catch (const Error& error) {
    throw Error("{} cannot be filled with '{}'. {}", array, fill.substr(0, 60), error.what());
  }
}

void set_fill(Scene& scene, const std::string& array, std::string_view fill) {
  scene.datasets.erase(array);
  fill.empty() ? void(scene.fills.erase(array)) : void(scene.fills[array] = fill);
}

void set_fill(Scene& scene, const std::string& array, const std::filesystem::path& file, SharedDataset data) {
  scene.fills[array] = std::string(file_fill) + file.filename().string();
  scene.datasets[array] = std::move(data);
}

void size_by_fill(Scene& scene, const std::string& array) {
  scene.open_data = true;
  // An image needs the array's stated size, which tells how many channels the kernel expects.
  const auto data = scene.datasets.find(array);
  if (data == scene.datasets.end() || data->second.dataset->channels == 0) scene.array_sizes.erase(array);
}

}  // namespace gridscope
