#pragma once

#include <deque>

#include "app/scene/edit/work.hpp"

namespace gridscope {

/// Holds the states that undo and redo move between.
class History {
 public:
  /// Returns whether `work` is a change. A change drops the states that could be redone. A new file alone is no change.
  bool record(const Work& work);
  /// After "Save as", the states that belonged to the old file belong to the new one.
  void rename(const std::filesystem::path& from, const std::optional<std::filesystem::path>& to);

  bool can_undo() const { return position_ > 1; }
  bool can_redo() const { return position_ < states_.size(); }
  std::optional<Work> undo();
  std::optional<Work> redo();

 private:
  std::deque<Work> states_;
  /// The current state is the one before this position.
  std::size_t position_ = 0;
};

}  // namespace gridscope
