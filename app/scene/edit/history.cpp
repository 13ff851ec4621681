#include "app/scene/edit/history.hpp"

namespace gridscope {

bool History::record(const Document& document, const File& file) {
  constexpr std::size_t most_states = 1000;
  if (position_ > 0) {
    State& current = states_[position_ - 1];
    if (current.document == document) {
      current.file = file;
      return false;
    }
    // Sizes that were left open, and then chosen, are one change.
    const Scene& scene = current.document.scene;
    if ((scene.open_block || scene.open_data) && scene.source == document.scene.source) --position_;
  }
  states_.resize(position_);
  states_.push_back({document, file});
  if (states_.size() > most_states) states_.pop_front();
  position_ = states_.size();
  return true;
}

void History::rename(const std::filesystem::path& from, const File& to) {
  for (State& state : states_) {
    if (state.file == from) state.file = to;
  }
}

std::optional<Document> History::undo() {
  return can_undo() ? std::optional(states_[--position_ - 1].document) : std::nullopt;
}

std::optional<Document> History::redo() {
  return can_redo() ? std::optional(states_[position_++].document) : std::nullopt;
}

}  // namespace gridscope
