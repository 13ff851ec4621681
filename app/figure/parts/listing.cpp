#include "app/figure/parts/listing.hpp"

#include <utility>

#include "app/analysis/text/formulas.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

constexpr double padding = 10;
constexpr double leading = 1.5;
constexpr double largest_size = text_size::remark;
constexpr double smallest_size = 11;

Colour colour_of(const CppToken& token, std::string_view token_before, const Theme& theme) {
  constexpr std::string_view keywords =
      " auto bool break case char class const constexpr continue default dim3 do double else enum extern false float "
      "for if inline int long namespace return short size_t sizeof static struct switch template true typedef typename "
      "unsigned using void volatile while ";
  if (token.kind == CppToken::Kind::comment) return theme.muted;
  if (token.kind == CppToken::Kind::literal) return theme.hues[3].strong;
  if (token_before == "#" || token.text == "#") return theme.keyword;
  if (token.kind != CppToken::Kind::name) return theme.ink;
  const bool keyword =
      token.text.starts_with("__") || keywords.find(fmt::format(" {} ", token.text)) != std::string_view::npos;
  return keyword ? theme.keyword : theme.of(tone_of_name(token.text));
}

/// `line` is 0 in a row that marks where lines are left out.
struct Row {
  int line;
  Spans text;
};

/// Keeps at most `room` rows. It prefers those nearest to the listing's own lines, and then those nearest to a note.
std::vector<Row> folded(const std::vector<Row>& rows, const Listing& listing, Count room, const Span& mark) {
  const auto rank = [&](int line) {
    std::pair distances{std::numeric_limits<int>::max(), std::numeric_limits<int>::max()};
    const auto after = listing.own_lines.lower_bound(line);
    if (after != listing.own_lines.end()) distances.first = *after - line;
    if (after != listing.own_lines.begin()) distances.first = std::min(distances.first, line - *std::prev(after));
    for (const auto& [noted, note] : listing.notes)
      distances.second = std::min(distances.second, std::abs(noted - line));
    // The rest of a signature, and a closing brace, have no code of their own.
    distances.first = std::max(distances.first, 2);
    return distances;
  };
  std::vector<std::pair<std::pair<int, int>, std::size_t>> ranked;
  ranked.reserve(rows.size());
  for (const Row& row : rows) ranked.emplace_back(rank(row.line), ranked.size());
  std::ranges::sort(ranked);
  for (Count count = room;; --count) {
    std::set<std::size_t> kept;
    for (Count i = 0; i < count; ++i) kept.insert(ranked[i].second);
    std::vector<Row> shown;
    std::size_t next = 0;
    for (const std::size_t position : kept) {
      if (position != next) shown.push_back({0, {mark}});
      shown.push_back(rows[position]);
      next = position + 1;
    }
    if (next < rows.size()) shown.push_back({0, {mark}});
    if (std::ssize(shown) <= room) return shown;
  }
}

}  // namespace

std::vector<Spans> highlighted(std::string_view source, const Theme& theme) {
  std::vector<Spans> lines(1);
  const auto add = [&](std::string_view text, const Colour& colour) {
    for (const char c : text) {
      Spans& line = lines.back();
      if (c == '\n') {
        lines.emplace_back();
        continue;
      }
      if (line.empty() || line.back().colour != colour) line.push_back({"", Font::mono, colour});
      line.back().text += c;
    }
  };
  std::size_t done = 0;
  std::string_view token_before;
  for (const CppToken& token : cpp_tokens(source)) {
    const std::size_t end = token.text.end() - source.begin();
    add(source.substr(done, end - done), colour_of(token, std::exchange(token_before, token.text), theme));
    done = end;
  }
  add(source.substr(done), theme.ink);
  return lines;
}

void draw_line_note(Pen& pen, const LineNote& note, const Box& row, double used, double size) {
  const Colour band = note.tone == Tone::filtered ? pen.theme.filtered.pale
                      : note.tone == Tone::thread ? pen.theme.accent.faded(0.16)
                                                  : pen.theme.illegal.pale;
  if (note.decisive) pen.add(Rect{.box = row, .fill = band});
  const double free = row.width() - used - padding - size * 0.6;
  const std::string text =
      pen.first_fitting(note.texts, Font::mono_bold, std::max(size * 0.88, pen.smallest_text), free);
  const Span span{text.empty() ? note.texts.back() : text, Font::mono_bold, pen.theme.of(note.tone)};
  const double fitted = pen.size_to_fit({span}, std::max(size * 0.95, pen.smallest_text), free);
  if (fitted >= 8) pen.text(span, {row.right - padding, row.centre().y}, fitted, Align::right);
}

Box draw_listing(Pen& pen, const Listing& listing, const Box& box) {
  const Theme& theme = pen.theme;
  const double room = box.width() - 2 * padding;
  std::string text;
  for (const char c : listing.text) text += c == '\t' ? "    " : std::string(1, c);
  const std::vector<Spans> lines =
      highlighted(std::string_view(text).substr(0, text.find_last_not_of('\n') + 1), theme);
  const double count = real(std::ssize(lines));
  double size = std::clamp((box.height() - 2 * padding) / count / leading, smallest_size, largest_size);
  // The size leaves room for a short value beside the longest line, whichever thread is shown.
  for (const Spans& line : lines)
    size = std::min(size, std::max(room / (pen.width(line, 1) + pen.mono_width(5, 1)), smallest_size));

  // A line that is too long goes on in the next rows, and its note goes on the last of them.
  std::vector<Row> rows;
  for (int number = 1; number <= std::ssize(lines); ++number) {
    for (Spans& part : pen.wrapped(lines[number - 1], size, room)) rows.push_back({number, std::move(part)});
  }
  const double most_rows = std::max((box.height() - 2 * padding) / size / leading + 0.01, 1.0);
  if (real(std::ssize(rows)) > most_rows) rows = folded(rows, listing, static_cast<Count>(most_rows), pen.label("…"));

  const Box card{box.left, box.top, box.right, box.top + real(std::ssize(rows)) * size * leading + 2 * padding};
  pen.add(Rect{card, theme.paper, {theme.rule}, 8});
  Box rest = card;
  rest.top += padding;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Box row = rest.cut_top(size * leading);
    const bool ends_line = i + 1 == rows.size() || rows[i + 1].line != rows[i].line;
    if (const auto found = listing.notes.find(rows[i].line); ends_line && found != listing.notes.end())
      draw_line_note(pen, found->second, {row.left + 1, row.top, row.right - 1, row.bottom},
                     padding + pen.width(rows[i].text, size), size);
    pen.add(Text{std::move(rows[i].text), {row.left + padding, row.centre().y}, size});
  }
  return card;
}

}  // namespace gridscope
