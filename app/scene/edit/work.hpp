#pragma once

#include <filesystem>
#include <optional>

#include "app/scene/document.hpp"

namespace gridscope {

/// The work is a document that is being edited. Its own slide is the one on show. In a lecture, that slide is a working
/// copy of the current step.
struct Work : Document {
  Work() = default;
  /// Starts on the step that equals the document's slide. If there is none, that slide becomes the lecture's cover.
  Work(Document document);

  /// Steps count from 1. Step 0 is the cover, or the only slide of a document that is no lecture.
  Count step = 0;
  /// A lecture's file may have a slide of its own, which comes before the first step.
  std::optional<Slide> cover;
  /// Save writes to this file.
  std::optional<std::filesystem::path> file;

  /// Returns null if the lecture has no such step.
  Slide* step_at(Count number);
  /// Copies the slide on show into its step. The step keeps its question when the answer has been shown.
  void store_step();
  /// Returns the document for a file, which opens on the cover or else on the current step. Store the step first.
  Document to_save() const;

  bool operator==(const Work&) const = default;
};

}  // namespace gridscope
