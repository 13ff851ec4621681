#pragma once

#include <filesystem>
#include <functional>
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
  /// This is the current step as it was when it was added or came on show.
  std::optional<Slide> on_arrival;
  /// The step's walk started from this stage and step of its view, which the step keeps.
  std::optional<std::pair<Stage, Count>> walk_start;
  /// Save writes to this file.
  std::optional<std::filesystem::path> file;

  /// Returns null if the lecture has no such step.
  Slide* step_at(Count number);
  /// Copies the slide on show into its step. The step keeps its question when the answer has been shown.
  void store_step();
  /// Makes the picture on show a new step after the current one, which goes back to what it was on arrival.
  void add_step();
  /// The step that takes its place is not shown yet. Without a step left, the picture stays as a plain scene.
  void remove_step();
  /// Swaps the current step with its neighbour, if it has one in that direction.
  void move_step(int direction);
  /// Changes the step's words or panels, which stay with it whatever becomes of its picture.
  void edit_step(const std::function<void(Slide&)>& change);
  /// Returns the document for a file, which opens on the cover or else on the current step. Store the step first.
  Document to_save() const;

  bool operator==(const Work&) const = default;
};

}  // namespace gridscope
