#include "app/scene/edit/history.hpp"

#include <utility>

namespace gridscope {

bool History::record(const Work& work) {
  constexpr std::size_t most_states = 1000;
  if (position_ > 0) {
    Work& current = states_[position_ - 1];
    const auto own_file = std::exchange(current.file, work.file);
    if (current == work) return false;
    current.file = own_file;
    // Sizes that were left open, and then chosen, are one change.
    const Scene& scene = current.scene;
    if (scene.is_open() && scene.source == work.scene.source && current.step == work.step) --position_;
  }
  states_.resize(position_);
  states_.push_back(work);
  if (states_.size() > most_states) states_.pop_front();
  position_ = states_.size();
  return true;
}

void History::rename(const std::filesystem::path& from, const std::optional<std::filesystem::path>& to) {
  for (Work& state : states_) {
    if (state.file == from) state.file = to;
  }
}

std::optional<Work> History::undo() { return can_undo() ? std::optional(states_[--position_ - 1]) : std::nullopt; }

std::optional<Work> History::redo() { return can_redo() ? std::optional(states_[position_++]) : std::nullopt; }

}  // namespace gridscope
