#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/scene/document.hpp"

namespace gridscope {

/// The lessons are in teaching order. Each is a file in assets/lessons/, and uses the kernel of its name in
/// kernels/lessons/ unless it names another.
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
                                                                      "blur",
                                                                      "volume",
                                                                      "flat",
                                                                      "k-per-thread",
                                                                      "matrix-product",
                                                                      "smoothing",
                                                                      "spmv",
                                                                      "average",
                                                                      "minimum-scan",
                                                                      "transpose",
                                                                      "tiled-matmul",
                                                                      "tiled-convolution",
                                                                      "histogram",
                                                                      "reduction",
                                                                      "scan",
                                                                      "forgotten-memset",
                                                                      "missing-wait",
                                                                      "wrong-mask",
                                                                      "functions-and-ptx",
                                                                      "warps-and-sms"});
inline constexpr auto lecture_names = std::to_array<std::string_view>(
    {"week-one", "lecture-2d", "lecture-warps", "lecture-coalescing", "lecture-tiling", "lecture-reduction"});

/// The exercises go from easy to hard. Each is a file in assets/exercises/.
inline constexpr auto exercise_names =
    std::to_array<std::string_view>({"vector-add",    "saxpy",           "relu",
                                     "reverse",       "pair-sums",       "own-launch",
                                     "grid-stride",   "matrix-add",      "outer-sum",
                                     "own-launch-2d", "rgb-to-grey",     "flip-volume",
                                     "box-blur",      "matrix-vector",   "matrix-multiply",
                                     "column-sums",   "even-warps",      "shared-stencil",
                                     "count-values",  "dot-product",     "block-sums",
                                     "warp-maximum",  "tiled-transpose", "tiled-product",
                                     "tiled-filter",  "prefix-sum"});

/// Says whether a lesson, a lecture or an exercise has this name.
bool is_built_in(std::string_view name);
/// Loads a lesson, a lecture or an exercise by its name.
Document load_document(std::string_view name);
Scene load_lesson(std::string_view name);

/// This is an entry of the gallery.
struct Lesson {
  std::string name;
  Document document;
  /// The problem says why the file cannot be read, if it cannot.
  std::string problem;
};

std::vector<Lesson> built_in_lessons();
std::vector<Lesson> built_in_exercises();
/// Returns the folder's `.toml` and `.cu` files by name, with those of one group together.
std::vector<Lesson> lessons_in(const std::filesystem::path& folder);

bool is_source_file(const std::filesystem::path& file);
/// Reads a `.cu` file, and leaves its sizes open.
Document document_of_source(const std::filesystem::path& file);

/// Says whether the kernel is one of the four that follow the numbers of axes.
bool follows_axes(const Scene& scene);

/// Returns the lesson whose kernel suits data, blocks and a grid with these numbers of axes.
std::string_view lesson_for(int data_rank, int block_rank, int grid_rank);

/// These are the blocks for data of one, two and three axes.
inline constexpr std::array<Shape, axes> usual_blocks = {{{{256}, 1}, {{16, 16}, 2}, {{4, 4, 4}, 3}}};

/// An option or a scene file gives these sizes.
struct Sizes {
  std::optional<Shape> data;
  std::optional<Shape> block;
  std::optional<GridChoice> grid;
};

Scene with_sizes(Scene scene, const Sizes& sizes);
/// Returns the lesson that suits the sizes, set to those sizes.
Scene scene_for(const Sizes& sizes);

}  // namespace gridscope
