#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// For a source with a `main`, this says whose launch the picture shows and what is wrong with the whole program. It
/// cuts the room it needs off the top of `stage`.
void program_bar(const Context& context, Box& stage);

/// Shows the fields for the program's arguments and input, and cuts them off the left of `row`.
void program_fields(const Context& context, Box& row);

}  // namespace gridscope::ui
