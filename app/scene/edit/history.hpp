#pragma once

#include <deque>
#include <filesystem>
#include <optional>

#include "app/scene/document.hpp"

namespace gridscope {

/// The states that undo and redo move between.
class History {
 public:
  using File = std::optional<std::filesystem::path>;

  /// Returns whether `document` is a change. If so, what could be redone is dropped.
  bool record(const Document& document, const File& file = {});
  /// The file that the current state is saved to.
  const File& file() const { return states_.at(position_ - 1).file; }
  /// After "Save as", the states that belonged to the old file belong to the new one.
  void rename(const std::filesystem::path& from, const File& to);

  bool can_undo() const { return position_ > 1; }
  bool can_redo() const { return position_ < states_.size(); }
  std::optional<Document> undo();
  std::optional<Document> redo();

 private:
  struct State {
    Document document;
    File file;
  };

  std::deque<State> states_;
  /// One past the current state.
  std::size_t position_ = 0;
};

}  // namespace gridscope
