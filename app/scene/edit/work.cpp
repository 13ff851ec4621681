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
}

Document Work::to_save() const {
  Document saved = static_cast<const Document&>(*this);
  if (!lecture.empty()) saved.slide() = cover ? *cover : lecture[step - 1];
  return saved;
}

}  // namespace gridscope
