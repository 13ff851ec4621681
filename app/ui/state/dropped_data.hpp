#pragma once

#include "app/ui/state/workspace.hpp"

namespace gridscope::ui {

/// Fills the array of this name, or else the first that the kernel reads. The data's size follows, unless the array is
/// a small one such as a filter. Throws, and changes nothing, if the array cannot hold the data.
void fill_with_file(Workspace& workspace, const std::string& array, const std::filesystem::path& file,
                    const SharedDataset& data);

}  // namespace gridscope::ui
