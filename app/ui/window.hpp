#pragma once

#include <filesystem>
#include <optional>

#include "app/scene/document.hpp"

namespace gridscope::ui {

struct Opening {
  Document document;
  EngineChoice engine;
  /// The scene file that the document is from.
  std::optional<std::filesystem::path> file;
  /// Whether to show the last run's work in its place.
  bool resume;
};

/// Returns when the user closes the window. If the environment variable GRIDSCOPE_STATE_FILE names a file, what the
/// window shows is written there after each frame.
void run_window(const Opening& opening);

}  // namespace gridscope::ui
