// These functions turn an array that holds an image into pixels.
#pragma once

#include "app/draw/pen.hpp"
#include "app/trace/array_bytes.hpp"

namespace gridscope {

struct ArrayImage {
  /// This is a position in the launch's arrays.
  std::size_t array;
  Moment moment;
  /// This value stands for full brightness.
  double white;
  /// A large image is scaled down. A pixel of an output that no thread writes is clear, and one that threads race on is
  /// red.
  std::shared_ptr<const Raster> raster;
};

/// Returns each input as it is before the launch, and then each output as it is after it.
std::vector<ArrayImage> images_of(const Trace& trace, const std::stop_token& stop);

/// Returns these pixels of an image, at their full size.
Raster part_of(const Trace& trace, const ArrayImage& image, const Range& columns, const Range& rows);

/// Clear pixels show the mark of unwritten elements. The print theme gets greys.
void draw_image(Pen& pen, const Box& box, std::shared_ptr<const Raster> raster);

}  // namespace gridscope
