#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/draw/figure.hpp"
#include "app/draw/measures.hpp"

namespace gridscope {

/// A pen adds shapes to a figure, and measures text.
class Pen {
 public:
  Pen(Figure& figure, const Fonts& fonts, const Theme& colours) : theme(colours), figure_(figure), fonts_(fonts) {}

  const Theme& theme;
  /// A text that is smaller than this is left out.
  double smallest_text = 0;

  /// Returns a pen with the same fonts and theme, for another figure.
  Pen on(Figure& figure) const { return {figure, fonts_, theme}; }

  void add(Element element);
  void text(Span span, Point anchor, double size, Align align = Align::left) {
    add(Text{{std::move(span)}, anchor, size, align});
  }
  void line(Point from, Point to, Stroke stroke) { add(Path{{from, to}, stroke}); }
  /// The arrow's head is at the last point.
  void arrow(std::vector<Point> points, Stroke stroke, double head = 7);
  void single_cell(const Box& box, CellCode code, CellStyle style);
  /// Writes a bold title and a muted remark along the top of `box`. The remark is the first of `remarks` that fits.
  void heading(const Box& box, const std::string& title, const std::vector<std::string>& remarks);

  Span label(std::string text) const { return {std::move(text), Font::mono, theme.muted}; }
  /// Returns "coloured by …", or "shaded by …" if the theme has no colours.
  std::string tinted_by(const std::string& what) const {
    return (theme.accent == print_theme.accent ? "shaded by " : "coloured by ") + what;
  }
  Spans spans(const Sentence& sentence, Font font) const;

  double width(const Span& span, double size) const { return fonts_.width(span.text, span.font, size); }
  double width(const Spans& spans, double size) const;
  double mono_width(std::size_t characters, double size) const {
    return real(static_cast<Count>(characters)) * fonts_.width("0", Font::mono, size);
  }
  /// Returns `size`, or less if the text would be wider than `room`.
  double size_to_fit(const Spans& spans, double size, double room) const;
  /// Returns the first of `texts` that is no wider than `room`, or "" if none is.
  std::string first_fitting(std::span<const std::string> texts, Font font, double size, double room) const;
  /// Cuts the span short with "…" if it is wider than `room`.
  Span shortened(Span span, double size, double room) const;
  /// Breaks lines at spaces, and between Chinese, Japanese or Korean characters.
  std::vector<Spans> wrapped(const Spans& spans, double size, double room) const;

  /// Writes from the top of `box` at `size`, or smaller if that takes more than `most_lines`. Right-to-left text starts
  /// at the right. Returns the height that was used.
  double paragraph(const Spans& spans, const Box& box, double size, std::size_t most_lines);

 private:
  bool is_right_to_left(const Spans& spans) const;

  Figure& figure_;
  const Fonts& fonts_;
};

/// Returns the space that a text covers, from the top of its capitals to its baseline.
Box bounds_of(const Text& text, const Fonts& fonts);

}  // namespace gridscope
