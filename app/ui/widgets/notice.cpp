#include "app/ui/widgets/notice.hpp"

namespace gridscope::ui {

void show_notice(Widgets& widgets, Workspace& workspace, const Box& stage) {
  const Notice& notice = workspace.notice;
  if (notice.text.empty()) return;
  const Theme& theme = widgets.theme;
  const Spans words = {{notice.text, Font::sans, notice.failure ? theme.illegal.strong : theme.paper}};
  widgets.draw([&](Pen& pen) {
    constexpr double size = 15;
    const double width = std::min(pen.width(words, size) + 1, stage.width() - 80);
    const double height = size * 1.3 * real(std::min<Count>(std::ssize(pen.wrapped(words, size, width)), 4));
    const Box text = Box::around({stage.centre().x, stage.bottom - 26 - height / 2}, width, height);
    pen.add(Rect{text.grown(11),
                 notice.failure ? theme.illegal.pale : theme.ink,
                 {notice.failure ? theme.illegal.strong : theme.ink},
                 8});
    pen.paragraph(words, text, size, 4);
  });
}

}  // namespace gridscope::ui
