// A dataset is the user's own data: an image, a table, or typed values.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/program/number_type.hpp"

namespace gridscope {

/// An image may have this many pixels, and other data this many numbers.
inline constexpr Count most_data_elements = Count{1} << 24;

struct Dataset {
  /// An image's shape is in pixels.
  Shape shape;
  /// An image has 1 (grey), 2 (grey and alpha), 3 (RGB) or 4 (RGBA) numbers for each pixel. Other data has 0.
  int channels = 0;
  NumberType number;
  std::vector<std::byte> values;
  /// A scene carries the data as this file. It has none of the original's comments, headers or camera's notes.
  std::string file;

  Count numbers() const { return std::ssize(values) / number.bytes(); }
  std::uint64_t bits(Count index) const;
  double value(Count index) const { return real_value(bits(index), number); }
  void push_back(std::uint64_t bits);
  /// Returns the value that stands for full brightness: 1, 255 or 65,535, or else the highest value.
  double white() const;
};

/// Copies share the dataset, and compare by its contents.
struct SharedDataset {
  std::shared_ptr<const Dataset> dataset;

  bool operator==(const SharedDataset& other) const {
    return dataset == other.dataset || dataset->file == other.dataset->file;
  }
};

/// Throws if data of this shape is empty or past the limit.
void require_usable(const Shape& shape, std::string_view noun);

}  // namespace gridscope
