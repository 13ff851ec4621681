#pragma once

#include <map>
#include <optional>
#include <string>

#include "app/analysis/text/explanation.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// These marks are shown on and beside the lines of source, which count from 1.
struct LineMarks {
  std::map<int, LineNote> notes;
  /// An alert is a dot by the line's number. Pointing at the line shows its words.
  std::map<int, Phrase> alerts;
  int linked = 0;
};

/// The editor shows source with line numbers and colours. ImGui's text input does the editing, but it is invisible:
/// this class paints the text, the cursor and the selection. The document does the undoing, because ImGui forgets a
/// long paste.
class Editor {
 public:
  struct Edit {
    std::string text;
    /// The note says what was replaced in pasted text.
    std::string note;
    /// This says whether every kernel in the text has just been pasted.
    bool new_kernel = false;
  };

  std::optional<Edit> show(Widgets& widgets, const Box& box, const std::string& text, const LineMarks& marks);

  /// Scrolls to the line in the next frame.
  void reveal(int line) { to_reveal_ = line; }
  /// Scrolls only as far as it must to show the line.
  void keep_in_view(int line) { to_keep_ = line; }
  /// Chooses the size of the text, unless the user is typing, and returns the height of all lines. Call it before
  /// `show`.
  double fit(const Painter& painter, const std::string& text, double width);

  bool active() const { return active_; }
  /// Returns the line under the pointer, or else the cursor's line, or else 0.
  int pointed_line() const { return pointed_line_; }

 private:
  /// Makes the input hold `text`, if it does not already.
  void load(const std::string& text);
  void reload(std::string contents, int cursor);
  void colour_lines(const Theme& theme);
  /// `corner` is where the first line starts.
  std::optional<Edit> take_input(const Painter& painter, const Box& area, const Point& corner);
  /// Runs ImGui's text input, and returns whether it changed `buffer_`.
  bool run_input(const Painter& painter, const Box& area, const Point& corner);
  void follow_cursor(const Painter& painter, const Box& view);
  void paint_lines(Widgets& widgets, const Box& view, const Point& origin, const LineMarks& marks) const;
  void paint_selection(Pen& pen, const Painter& painter, Count line, const Box& row) const;
  void paint_gutter(Widgets& widgets, const Box& gutter, double top, const LineMarks& marks) const;
  /// Returns the width that ImGui's input gives the text, which it does not shape.
  double input_width(const Painter& painter, std::string_view text) const;
  /// Returns the cursor's distance from the start of the first line.
  Point cursor_place(const Painter& painter) const;
  Range lines_in_view(const Box& view, double top) const;

  /// `buffer_` is the document's `text_` with its bytes escaped. The input edits it, and all offsets are in it.
  std::string text_;
  std::string buffer_;
  /// `lines_` was made from this buffer, in the theme that has this keyword colour.
  std::string coloured_;
  Colour ink_;
  std::vector<Spans> lines_;
  std::vector<Count> line_starts_;
  /// Without a selection, this is the empty range at the cursor.
  Range selection_{0, 0};
  double type_size_ = 13;
  double line_height_ = 1;
  bool active_ = false;
  /// This says whether ImGui still has an older copy of `buffer_`.
  bool input_is_stale_ = false;
  int cursor_ = 0;
  int followed_cursor_ = 0;
  int pointed_line_ = 0;
  int to_reveal_ = 0;
  int to_keep_ = 0;
};

}  // namespace gridscope::ui
