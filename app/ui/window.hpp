#pragma once

#include <filesystem>
#include <optional>

#include "app/scene/document.hpp"

namespace gridscope::ui {

struct Opening {
  Document document;
  EngineChoice engine;
  /// The file that the document is from, or its lesson's name.
  std::filesystem::path origin;
  /// Whether to show the last run's work in its place.
  bool resume;
  /// A folder of scenes to open the gallery on.
  std::optional<std::filesystem::path> folder;

  Scene first_scene() const;
};

/// Returns when the user closes the window. If the environment variable GRIDSCOPE_STATE_FILE names a file, what the
/// window shows is written there after each frame.
void run_window(const Opening& opening);

}  // namespace gridscope::ui
