#include "app/scene/history.hpp"

namespace gridscope {

bool History::record(const Document& document) {
  constexpr std::size_t most_states = 1000;
  if (position_ > 0 && states_[position_ - 1] == document) return false;
  // Sizes that were left open, and then chosen, are one change.
  if (position_ > 0 && (states_[position_ - 1].scene.open_block || states_[position_ - 1].scene.open_data) &&
      states_[position_ - 1].scene.source == document.scene.source)
    --position_;
  states_.resize(position_);
  states_.push_back(document);
  if (states_.size() > most_states) states_.pop_front();
  position_ = states_.size();
  return true;
}

std::optional<Document> History::undo() { return can_undo() ? std::optional(states_[--position_ - 1]) : std::nullopt; }

std::optional<Document> History::redo() { return can_redo() ? std::optional(states_[position_++]) : std::nullopt; }

}  // namespace gridscope
