#pragma once

#include <deque>
#include <optional>

#include "app/scene/document.hpp"

namespace gridscope {

/// The states that undo and redo move between.
class History {
 public:
  /// Returns whether `document` is a change. If so, what could be redone is dropped.
  bool record(const Document& document);

  bool can_undo() const { return position_ > 1; }
  bool can_redo() const { return position_ < states_.size(); }
  std::optional<Document> undo();
  std::optional<Document> redo();

 private:
  std::deque<Document> states_;
  /// One past the current state.
  std::size_t position_ = 0;
};

}  // namespace gridscope
