#include "app/ui/state/dropped_data.hpp"

#include "app/launch/own_data.hpp"
#include "app/scene/edit/fills.hpp"

namespace gridscope::ui {
namespace {

const Array& array_to_fill(const FigureData& figure_data, const std::string& name) {
  const std::vector<Array>& arrays = figure_data.launch().arrays;
  const auto can_be_filled = [](const Array& array) { return array.users && array.space != record::Space::shared; };
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (can_be_filled(arrays[i]) &&
        (name.empty() ? figure_data.report.counts.arrays[i].read > 0 : arrays[i].name == name))
      return arrays[i];
  }
  throw Error("{} reads no array {}that a file can fill.", figure_data.trace.program->name,
              name.empty() ? "" : name + " ");
}

}  // namespace

void fill_with_file(Workspace& workspace, const std::string& array, const std::filesystem::path& file,
                    const SharedDataset& data) {
  if (!workspace.results.figure_data)
    throw Error("{} is data. First open a kernel that runs, and then drop it again.", file.string());
  const Array& before = array_to_fill(*workspace.results.figure_data, array);
  Scene scene = workspace.work_as_run().scene;
  set_fill(scene, before.name, file, data);
  const bool is_main = data.dataset->channels > 0 || before.elements() >= scene.data.size.volume();
  is_main ? size_by_fill(scene, before.name) : void(scene.array_sizes.erase(before.name));
  Array tried = before;
  fill_from(*data.dataset, tried, scene.data, ArraySize::follows_dataset);
  workspace.notice = {fmt::format("{} now holds {}. Press Ctrl+Z to undo it.", before.name, file.filename().string())};
  workspace.replace_scene(std::move(scene));
  workspace.view.element_labels = ElementLabels::value;
  workspace.mode = workspace.mode_without_gallery();
}

}  // namespace gridscope::ui
