#include "app/draw/pen.hpp"

#include <numbers>

#include "app/draw/unicode.hpp"

namespace gridscope {
namespace {

std::vector<Point> outline_of(const Rect& rect) {
  constexpr double quarter = std::numbers::pi / 2;
  const double radius = std::min({rect.radius, rect.box.width() / 2, rect.box.height() / 2});
  const int steps = radius > 0 ? 3 : 0;
  std::vector<Point> points;
  double start = 2 * quarter;
  for (const Point& corner : rect.box.grown(-radius).corners()) {
    for (int step = 0; step <= steps; ++step) {
      const double angle = start + quarter * step / 3;
      points.push_back(corner + Point{std::cos(angle), std::sin(angle)} * radius);
    }
    start += quarter;
  }
  return points;
}

}  // namespace

void Pen::add(Element element) {
  // Painters can dash only paths.
  if (const auto* rect = std::get_if<Rect>(&element); rect != nullptr && rect->stroke.dashed)
    return add(Path{outline_of(*rect), rect->stroke, true, rect->fill});
  const auto* text = std::get_if<Text>(&element);
  const auto is_blank = [](const Span& span) { return span.text.empty(); };
  if (text == nullptr || (text->size >= smallest_text && !std::ranges::all_of(text->spans, is_blank)))
    figure_.push_back(std::move(element));
}

void Pen::arrow(std::vector<Point> points, Stroke stroke, double head) {
  const Point tip = points.back();
  const Point way = tip - points[points.size() - 2];
  if (way.length() == 0) return;
  const Point back = way * (head / way.length());
  const Point side = Point{-back.y, back.x} * 0.42;
  points.back() = tip - back * std::min(0.8, way.length() / head);
  add(Path{std::move(points), stroke});
  add(Path{.points = {tip, tip - back + side, tip - back - side}, .closed = true, .fill = stroke.colour});
}

void Pen::single_cell(const Box& box, CellCode code, CellStyle style) {
  add(Cells{{{box.left, box.right}}, {{box.top, box.bottom}}, {code}, style});
}

void Pen::heading(const Box& box, const std::string& title, const std::vector<std::string>& remarks) {
  const Span bold{title, Font::sans_bold, theme.ink};
  const double y = box.top + 10;
  const double after = box.left + width(bold, text_size::heading) + 12;
  text(shortened(bold, text_size::heading, box.width()), {box.left, y}, text_size::heading);
  text({first_fitting(remarks, Font::sans, text_size::remark, box.right - after), Font::sans, theme.muted},
       {after, y + 0.8}, text_size::remark);
}

Spans Pen::spans(const Sentence& sentence, Font font) const {
  Spans all;
  for (const Phrase& phrase : sentence) all.push_back({phrase.text, font, theme.of(phrase.tone)});
  return all;
}

double Pen::width(const Spans& spans, double size) const {
  double total = 0;
  for (const Span& span : spans) total += width(span, size);
  return total;
}

double Pen::size_to_fit(const Spans& spans, double size, double room) const {
  return std::min(size, room / std::max(width(spans, 1), 1e-9));
}

std::string Pen::first_fitting(std::span<const std::string> texts, Font font, double size, double room) const {
  const auto found =
      std::ranges::find_if(texts, [&](const std::string& text) { return fonts_.width(text, font, size) <= room; });
  return found == texts.end() ? "" : *found;
}

Span Pen::shortened(Span span, double size, double room) const {
  const double whole = width(span, size);
  if (whole <= room) return span;
  span.text = valid_utf8(span.text);
  const auto continues_character = [&](std::size_t at) {
    return (static_cast<unsigned char>(span.text[at]) & 0xc0) == 0x80;
  };
  const std::string_view text = span.text;
  auto length = static_cast<std::size_t>(static_cast<double>(text.size()) * std::clamp(room / whole * 1.5, 0.0, 1.0));
  room -= fonts_.width("…", span.font, size);
  while (length > 0 && (continues_character(length) || fonts_.width(text.substr(0, length), span.font, size) > room))
    --length;
  span.text = span.text.substr(0, length) + "…";
  return span;
}

bool Pen::is_right_to_left(const Spans& spans) const {
  return spans.size() == 1 && !fonts_.covers(spans[0].text, spans[0].font) &&
         fonts_.shape(spans[0].text, spans[0].font)->right_to_left;
}

std::vector<Spans> Pen::wrapped(const Spans& spans, double size, double room) const {
  std::vector<Spans> lines(1);
  double used = 0;
  for (const Span& span : spans) {
    const std::string text = valid_utf8(span.text);
    for (std::size_t start = 0; start < text.size();) {
      const std::size_t end = end_of_word(text, start);
      Span word{text.substr(start, end - start), span.font, span.colour};
      std::ranges::replace_if(word.text, [](char c) { return c == '\n' || c == '\t'; }, ' ');
      // A span that starts without a space belongs to the word before it.
      const bool may_break = used > 0 && (start > 0 || word.text[0] == ' ' || lines.back().back().text.ends_with(' '));
      if (may_break && used + width(word, size) > room) {
        if (word.text[0] == ' ') word.text.erase(0, 1);
        lines.emplace_back();
        used = 0;
      }
      used += width(word, size);
      if (start > 0 && !lines.back().empty()) {
        lines.back().back().text += word.text;
      } else {
        lines.back().push_back(std::move(word));
      }
      start = end;
    }
  }
  // A line keeps the direction of its paragraph, even if its first word is in another script.
  const bool right_to_left = is_right_to_left(spans);
  for (Spans& line : lines) {
    if (spans.size() == 1 && is_right_to_left(line) != right_to_left)
      line.front().text.insert(0, right_to_left ? "\u200f" : "\u200e");
  }
  return lines;
}

double Pen::paragraph(const Spans& spans, const Box& box, double size, std::size_t most_lines) {
  constexpr double leading = 1.3;
  std::vector<Spans> lines = wrapped(spans, size, box.width());
  const auto too_wide = [&](const Spans& line) { return width(line, size) > box.width(); };
  while ((lines.size() > most_lines || std::ranges::any_of(lines, too_wide)) &&
         size - 0.5 >= std::max(smallest_text, 5.0)) {
    size -= 0.5;
    lines = wrapped(spans, size, box.width());
  }
  const Align align = is_right_to_left(spans) ? Align::right : Align::left;
  double y = box.top;
  for (Spans& line : lines) {
    add(Text{std::move(line), {align == Align::left ? box.left : box.right, y + size * leading / 2}, size, align});
    y += size * leading;
  }
  return y - box.top;
}

Box bounds_of(const Text& text, const Fonts& fonts) {
  double length = 0;
  for (const Span& span : text.spans) length += fonts.width(span.text, span.font, text.size);
  const double shift = text.align == Align::left ? length / 2 : text.align == Align::right ? -length / 2 : 0;
  const double height = text.size * Fonts::cap_height;
  return text.upright ? Box::around(text.anchor - Point{0, shift}, height, length)
                      : Box::around(text.anchor + Point{shift, 0}, length, height);
}

}  // namespace gridscope
