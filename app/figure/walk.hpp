// A walk takes a picture through the stages of its build-up, or through its view's steps.
#pragma once

#include "app/figure/views.hpp"

namespace gridscope {

/// A place in a walk is a stage's number, or `View::step`.
Count place_in_walk(const View& view);
void go_in_walk(View& view, Count place);

/// Returns all places of the view. There are none if it has no order, or cannot be drawn yet.
Range whole_walk(const FigureData* figure_data, const View& view);

/// Returns the places that a lecture's step goes through, from its own. It stops short of what the next step shows of
/// the same picture.
Range walk_of_step(const FigureData* figure_data, const Slide& step, const Slide* next);

}  // namespace gridscope
