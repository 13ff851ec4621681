#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/scene/document.hpp"

namespace gridscope {

/// In teaching order. Each is a file in assets/lessons/, with the kernel of its name in kernels/ unless it names
/// another.
inline constexpr auto lesson_names = std::to_array<std::string_view>({"hello",
                                                                      "from-a-loop",
                                                                      "fill",
                                                                      "vector",
                                                                      "rounding-up",
                                                                      "no-check",
                                                                      "only-threadidx",
                                                                      "bytes-for-length",
                                                                      "host-pointer",
                                                                      "limits",
                                                                      "image",
                                                                      "2d-rounding",
                                                                      "row-major",
                                                                      "greyscale",
                                                                      "volume",
                                                                      "flat",
                                                                      "k-per-thread",
                                                                      "matrix-product",
                                                                      "smoothing",
                                                                      "average",
                                                                      "minimum-scan",
                                                                      "transpose",
                                                                      "functions-and-ptx",
                                                                      "warps-and-sms"});
inline constexpr std::string_view lecture_name = "week-one";

/// A lesson or the lecture, by its name.
Document load_document(std::string_view name);
Scene load_lesson(std::string_view name);

/// An entry of the gallery.
struct Lesson {
  std::string name;
  Document document;
  /// For a file that cannot be read, why.
  std::string problem;
};

std::vector<Lesson> built_in_lessons();
/// The folder's `.toml` and `.cu` files by name, with those of one group together.
std::vector<Lesson> lessons_in(const std::filesystem::path& folder);

bool is_source_file(const std::filesystem::path& file);
/// A `.cu` file's source, with its sizes left open.
Document document_of_source(const std::filesystem::path& file);

/// Whether the kernel is one of the four that follow the numbers of axes.
bool follows_axes(const Scene& scene);

/// The lesson whose kernel suits data, blocks and a grid with these numbers of axes.
std::string_view lesson_for(int data_rank, int block_rank, int grid_rank);

/// For data of one, two and three axes.
inline constexpr std::array<Shape, axes> usual_blocks = {{{{256}, 1}, {{16, 16}, 2}, {{4, 4, 4}, 3}}};

/// Those that an option or a scene file gives.
struct Sizes {
  std::optional<Shape> data;
  std::optional<Shape> block;
  std::optional<GridChoice> grid;
};

Scene with_sizes(Scene scene, const Sizes& sizes);
/// The lesson that suits the sizes, with them.
Scene scene_for(const Sizes& sizes);

}  // namespace gridscope
