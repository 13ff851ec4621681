#pragma once

#include <functional>

#include "app/export/surface.hpp"

namespace gridscope {

struct GifFrame {
  Artwork artwork;
  double seconds;
};

/// The animation loops, and is as large as its largest frame. It has half as many pixels along a side as a PNG would.
/// `before_frame` may throw, to stop the work.
std::string gif_of_frames(std::span<const GifFrame> frames, const std::function<void()>& before_frame);

}  // namespace gridscope
