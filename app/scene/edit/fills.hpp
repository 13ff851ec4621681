// A fill gives an array a pattern, or the user's own data: `list:3,1,4`, `text:WORDS` or `file:NAME`.
#pragma once

#include <filesystem>

#include "app/scene/scene.hpp"

namespace gridscope {

inline constexpr std::string_view list_fill = "list:";
inline constexpr std::string_view text_fill = "text:";
inline constexpr std::string_view file_fill = "file:";

bool is_own_data(std::string_view fill);
/// Returns null unless the array's fill is the user's own data. Throws if a list cannot be read.
std::shared_ptr<const Dataset> dataset_for(const Scene& scene, const std::string& array);

/// With an empty fill, gridscope guesses again. For a file, use the next function.
void set_fill(Scene& scene, const std::string& array, std::string_view fill);
/// The scene keeps only the file's name, and not its folder.
void set_fill(Scene& scene, const std::string& array, const std::filesystem::path& file, SharedDataset data);
/// Lets the array's own data set its size and the data's, as soon as the kernel is compiled.
void size_by_fill(Scene& scene, const std::string& array);

}  // namespace gridscope
