#pragma once

#include <filesystem>
#include <optional>

#include "app/scene/files/kept_work.hpp"

namespace gridscope::ui {

struct Opening {
  Document document;
  EngineChoice engine;
  /// This is the document's file, or its lesson's name.
  std::filesystem::path origin;
  /// If there is work from the last run, the window shows it in place of `document`.
  bool resume = false;
  /// The gallery opens on this folder of scenes.
  std::optional<std::filesystem::path> folder;
  /// If `origin` is a source file with a `main`, that runs when the window opens and when the file is saved.
  bool run_main = true;

  Scene first_scene() const {
    const std::optional<Document> last = resume ? last_work() : std::nullopt;
    return last ? last->scene : document.scene;
  }
};

}  // namespace gridscope::ui
