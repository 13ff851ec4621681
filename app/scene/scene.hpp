#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/data/dataset.hpp"
#include "app/scene/capture.hpp"

namespace gridscope {

struct GridChoice {
  /// Each axis has a number or a C++ expression. An empty one is rounded up to cover the data.
  std::array<std::string, axes> expressions;
  int rank = 1;
  bool operator==(const GridChoice&) const = default;
};

enum class EngineChoice : std::uint8_t { automatic, gpu, cpu };

/// A thread may go round loops this often. 64 endless threads use that up in a few seconds on either engine.
inline constexpr Count default_max_steps = Count{1} << 22;

/// This fill makes an array's pointer one to host memory.
inline constexpr std::string_view host_memory = "host";
/// This fill leaves an array as cudaMalloc does.
inline constexpr std::string_view unset_memory = "unset";

/// These are what gridscope chose for a kernel, or read from its host code. The user's own choices go ahead of them.
struct Guesses {
  /// The scene's data, block and grid are guesses for as long as they equal these.
  std::optional<Shape> data;
  std::optional<Shape> block;
  std::optional<GridChoice> grid;
  /// These go by the name of a parameter. Sizes and whole numbers are expressions, so they follow the data.
  std::map<std::string, std::string> scalars;
  std::map<std::string, std::string> array_sizes;
  std::map<std::string, std::string> fills;
  std::string shared_bytes;
  /// The arrays' sizes are those that the host code allocates, so nothing excuses an access past them.
  bool from_host = false;
  /// The key is an array or a kind of finding whose errors another fair launch avoids, and the value names that launch.
  std::map<std::string, std::string> doubts;
  /// The key is an array, and the value says what the guesses have shown about it.
  std::map<std::string, std::string> remarks;

  bool operator==(const Guesses&) const = default;
};

struct Exercise;

/// Copies share the exercise, and compare by its contents.
struct SharedExercise {
  std::shared_ptr<const Exercise> held;

  explicit operator bool() const { return held != nullptr; }
  const Exercise& operator*() const { return *held; }
  const Exercise* operator->() const { return held.get(); }
  bool operator==(const SharedExercise& other) const;
};

/// A scene is what the user chose. Nothing in it has been checked against CUDA's limits or the kernel.
struct Scene {
  /// The kernel comes from the lesson of this name.
  std::string lesson;
  std::string title;
  /// The source is CUDA C++. It has its boundary check even while the check is switched off.
  std::string source;
  /// The name may be empty if the source has only one kernel.
  std::string kernel;
  /// The boundary-check switch takes the `if` with this condition out of `source`.
  std::string guard;
  bool guarded = true;

  Shape data;
  Shape block;
  GridChoice grid;
  /// This is the size of dynamic shared memory. If it is not set, a kernel that declares any gets one element for each
  /// thread.
  std::optional<Count> shared_bytes;
  /// An open size is only a placeholder. The real one is chosen to suit the kernel once that is compiled.
  bool open_data = false;
  bool open_block = false;
  /// With open arguments, the guesses have yet to be made.
  bool open_arguments = false;
  Guesses guesses;

  /// These replace gridscope's guesses about the kernel's parameters. They go by name, and are kept as typed.
  std::map<std::string, std::string> scalars;
  std::map<std::string, std::string> array_sizes;
  std::map<std::string, std::string> fills;
  /// Each array whose fill is `file:NAME` has that file's data here.
  std::map<std::string, SharedDataset> datasets;
  /// These variables are a thread's place in the data, x first. If there are none, they are guessed.
  std::vector<std::string> index;
  Count max_steps = default_max_steps;
  /// A launch from a whole program has a capture in place of the guesses.
  std::optional<Capture> capture;
  /// With an exercise, the source is an attempt at it, and gets the reference's arguments and data.
  SharedExercise exercise;

  bool is_open() const { return open_data || open_block || open_arguments; }
  /// Returns whether gridscope chose the data or the block, and the user has changed neither since.
  bool is_assumed() const {
    return (guesses.data || guesses.block) && guesses.data.value_or(data) == data &&
           guesses.block.value_or(block) == block;
  }
  bool operator==(const Scene&) const = default;
};

}  // namespace gridscope
