#include "app/scene/edit/work.hpp"

#include <algorithm>

namespace gridscope {

Work::Work(Document document) : Document(std::move(document)) {
  const auto shows_answer_of = [&](Slide each) {
    each.view.question = Question::none;
    return each == slide();
  };
  auto found = std::ranges::find(lecture, slide());
  if (found == lecture.end()) found = std::ranges::find_if(lecture, shows_answer_of);
  if (found != lecture.end()) {
    step = found - lecture.begin() + 1;
    on_arrival = *found;
  } else if (!lecture.empty()) {
    cover = slide();
  }
}

Slide* Work::step_at(Count number) {
  if (number == 0 && cover) return &*cover;
  return number >= 1 && number <= std::ssize(lecture) ? &lecture[number - 1] : nullptr;
}

void Work::store_step() {
  Slide* stored = step_at(step);
  if (stored == nullptr) return;
  const Question asked = stored->view.question;
  *stored = slide();
  if (view.question == Question::none) stored->view.question = asked;
  if (walk_start) std::tie(stored->view.stage, stored->view.step) = *walk_start;
}

void Work::add_step() {
  Slide added = slide();
  if (Slide* stored = step_at(step); stored != nullptr && on_arrival) {
    *stored = *on_arrival;
    if (added.note == stored->note) added.note.clear();
    if (added.view.headline == stored->view.headline) added.view.headline.clear();
  }
  lecture.insert(lecture.begin() + step++, added);
  on_arrival = slide() = added;
  walk_start.reset();
}

void Work::remove_step() {
  if (step == 0) return;
  lecture.erase(lecture.begin() + step - 1);
  step = std::min<Count>(step, std::ssize(lecture));
  if (lecture.empty()) cover = on_arrival = std::nullopt;
}

void Work::move_step(int direction) {
  const Count other = step + direction;
  if (step == 0 || other < 1 || other > std::ssize(lecture)) return;
  std::swap(lecture[step - 1], lecture[other - 1]);
  step = other;
}

void Work::edit_step(const std::function<void(Slide&)>& change) {
  change(slide());
  if (on_arrival) change(*on_arrival);
}

Document Work::to_save() const {
  Document saved = static_cast<const Document&>(*this);
  if (!lecture.empty()) saved.slide() = cover ? *cover : lecture[step - 1];
  return saved;
}

}  // namespace gridscope
