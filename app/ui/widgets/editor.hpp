#pragma once

#include <map>
#include <optional>
#include <string>

#include "app/analysis/text/explanation.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// What is shown on and beside the lines of source, which count from 1.
struct LineMarks {
  std::map<int, LineNote> notes;
  /// A dot by the line's number, and the words that pointing at the line brings up.
  std::map<int, Phrase> alerts;
  int linked = 0;
};

/// Source with line numbers and colours. ImGui's text input does the editing, unseen, over the text that this paints.
/// Undo is the document's, as ImGui's own forgets a long paste.
class Editor {
 public:
  struct Edit {
    std::string text;
    /// What was replaced in pasted text.
    std::string note;
    /// Whether every kernel in the text has just been pasted.
    bool new_kernel = false;
  };

  std::optional<Edit> show(Widgets& widgets, const Box& box, const std::string& text, const LineMarks& marks);

  /// Scrolls to the line in the next frame.
  void reveal(int line) { to_reveal_ = line; }
  /// Scrolls no further than it must.
  void keep_in_view(int line) { to_keep_ = line; }
  /// Ahead of `show`: chooses the size of the type, unless the text is being typed in, and returns the height for all
  /// of it.
  double fit(const Painter& painter, const std::string& text, double width);

  bool active() const { return active_; }
  /// The line under the pointer, or else the cursor's; 0 if neither.
  int pointed_line() const { return pointed_line_; }

 private:
  std::optional<Edit> take_input(Widgets& widgets, const Box& area, const std::string& text);
  void follow_cursor(const Widgets& widgets, const Box& view, const std::string& text);
  void paint_lines(Widgets& widgets, const Box& view, const Point& origin, const LineMarks& marks) const;
  void paint_gutter(Widgets& widgets, const Box& gutter, double top, const LineMarks& marks) const;
  /// As ImGui will set it.
  double width_of(const Painter& painter, std::string_view text) const;
  Range lines_in_view(const Box& view, double top) const;

  /// What the input holds.
  std::string buffer_;
  /// The text that `lines_` is the colouring of, and the ink that it was done in.
  std::string coloured_;
  Colour ink_;
  std::vector<Spans> lines_;
  double type_size_ = 13;
  double line_height_ = 1;
  bool active_ = false;
  int cursor_ = 0;
  int followed_cursor_ = 0;
  int pointed_line_ = 0;
  int to_reveal_ = 0;
  int to_keep_ = 0;
};

}  // namespace gridscope::ui
