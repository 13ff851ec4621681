// The audience can be asked about any number that a figure shows. These functions find such numbers, and hide one.
#pragma once

#include "app/analysis/text/explanation.hpp"
#include "app/analysis/text/headline.hpp"
#include "app/draw/pen.hpp"
#include "app/scene/view.hpp"

namespace gridscope {

struct ShownNumber {
  AskedNumber number;
  Box box;
};

std::vector<ShownNumber> numbers_in(const Figure& figure, const Fonts& fonts);

/// Each of these puts a question mark in place of the number that the view asks about, if it does.
void hide_asked(std::span<Element> figure, const View& view, const Theme& theme);
void hide_asked(Headline& headline, const View& view);
void hide_asked(Explanation& explanation, const View& view);

}  // namespace gridscope
