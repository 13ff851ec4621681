#pragma once

#include <string>

#include "app/figure/picture.hpp"

namespace gridscope {

/// What the launch is and what happened.
std::string caption_of(const Picture& picture);
/// What the figure looks like, then the same facts.
std::string alt_text_of(const Picture& picture);

}  // namespace gridscope
