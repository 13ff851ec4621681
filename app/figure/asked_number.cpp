#include "app/figure/asked_number.hpp"

#include <map>
#include <ranges>

namespace gridscope {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Finds numbers such as 24, 1,024 and 0.25. The 3 of `float3` is none, and `3,2` is two.
std::vector<Range> number_places(std::string_view text) {
  std::vector<Range> places;
  const auto digits_end = [&](Count at) {
    return std::find_if_not(text.begin() + at, text.end(), is_digit) - text.begin();
  };
  for (Count at = 0; at < std::ssize(text); ++at) {
    if (!is_digit(text[at])) continue;
    Count end = digits_end(at);
    while (end < std::ssize(text) && text[end] == ',' && digits_end(end + 1) == end + 4) end += 4;
    if (end + 1 < std::ssize(text) && text[end] == '.' && is_digit(text[end + 1])) end = digits_end(end + 1);
    const char before = at > 0 ? text[at - 1] : ' ';
    const bool is_in_name = (before >= 'a' && before <= 'z') || (before >= 'A' && before <= 'Z') || before == '_';
    if (!is_in_name) places.push_back({at, end});
    at = end;
  }
  return places;
}

std::string ungrouped(std::string number) {
  std::erase(number, ',');
  return number;
}

void hide_in(std::string& text, const AskedNumber& asked) {
  for (const std::vector<Range> places = number_places(text); const auto [begin, end] : std::views::reverse(places)) {
    if (ungrouped(text.substr(begin, end - begin)) == ungrouped(asked.text)) text.replace(begin, end - begin, "?");
  }
}

void hide_in(Sentence& sentence, const AskedNumber& asked) {
  for (Phrase& phrase : sentence) hide_in(phrase.text, asked);
}

bool is_label(const Text& text) {
  return text.spans.size() == 1 &&
         number_places(text.spans[0].text) == std::vector<Range>{{0, std::ssize(text.spans[0].text)}};
}

}  // namespace

std::vector<ShownNumber> numbers_in(const Figure& figure, const Fonts& fonts) {
  std::vector<ShownNumber> numbers;
  std::map<std::string, Count> labels;
  for (const Element& element : figure) {
    const auto* text = std::get_if<Text>(&element);
    if (text == nullptr) continue;
    const Box whole = bounds_of(*text, fonts);
    double left = whole.left;
    for (const Span& span : text->spans) {
      const auto x_at = [&](Count byte) {
        return left + fonts.width(span.text.substr(0, byte), span.font, text->size);
      };
      for (const auto [begin, end] : number_places(span.text)) {
        const std::string number = span.text.substr(begin, end - begin);
        numbers.push_back({{number, is_label(*text) ? ++labels[number] : 0},
                           text->upright ? whole : Box{x_at(begin), whole.top, x_at(end), whole.bottom}});
      }
      left = x_at(std::ssize(span.text));
    }
  }
  return numbers;
}

void hide_asked(std::span<Element> figure, const View& view, const Theme& theme) {
  if (view.question != Question::number) return;
  Count labels = 0;
  for (Element& element : figure) {
    auto* text = std::get_if<Text>(&element);
    if (text == nullptr || is_label(*text) != (view.asked.label > 0)) continue;
    if (view.asked.label == 0) {
      for (Span& span : text->spans) hide_in(span.text, view.asked);
    } else if (text->spans[0].text == view.asked.text && ++labels == view.asked.label) {
      text->spans = {{"?", Font::mono_bold, theme.illegal.strong}};
    }
  }
}

void hide_asked(Headline& headline, const View& view) {
  if (view.question != Question::number || view.asked.label > 0) return;
  hide_in(headline.title, view.asked);
  hide_in(headline.detail, view.asked);
}

void hide_asked(Explanation& explanation, const View& view) {
  if (view.question != Question::number) return;
  hide_in(explanation.title, view.asked);
  hide_in(explanation.verdict, view.asked);
  for (Formula& formula : explanation.formulas) {
    hide_in(formula.with_numbers, view.asked);
    hide_in(formula.value, view.asked);
  }
  for (auto& [line, note] : explanation.notes) {
    for (std::string& text : note.texts) hide_in(text, view.asked);
  }
}

}  // namespace gridscope
