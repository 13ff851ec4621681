#include "app/launch/own_data.hpp"

#include <bit>
#include <cmath>
#include <ranges>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/launch/guess/open_sizes.hpp"
#include "app/scene/edit/fills.hpp"
#include "app/scene/files/lessons.hpp"

namespace gridscope {
namespace {

constexpr Count most_filled_numbers = 4 * most_data_elements;

std::uint64_t bits_of_real(double value, NumberType type) {
  if (type.bits == 16) return nearest_half(value);
  return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                         : std::bit_cast<std::uint64_t>(value);
}

std::uint64_t converted(const Dataset& dataset, Count index, const Array& array) {
  const NumberType type = array.element.number;
  const double value = dataset.value(index);
  // Any byte fits in a char, whatever its sign.
  if (dataset.number.bits == 8 && type.bits == 8) return dataset.bits(index);
  if (type.is_floating()) {
    const std::uint64_t bits = bits_of_real(value, type);
    if (std::isfinite(real_value(bits, type)) == std::isfinite(value)) return bits;
  } else if (value == std::trunc(value) && (dataset.number.is_integer() || std::abs(value) < 0x1p63)) {
    const std::uint64_t bits = dataset.number.is_integer() ? widened(dataset.bits(index), dataset.number)
                                                           : static_cast<std::uint64_t>(static_cast<Count>(value));
    if (real_value(bits, type) == value) return bits;
  }
  throw Error("{} has the type {}, which cannot hold {}. That is value {} of its data.", array.name, array.element.name,
              value_text(dataset.bits(index), dataset.number), grouped(index + 1));
}

/// Returns one of `channels` numbers of a pixel, from 0 to 1. Where alpha is dropped, the pixel lies on white.
double brightness(const Dataset& image, Count pixel, Count channel, Count channels) {
  const double white = image.number.bits == 8 ? 255 : 65'535;
  const auto stored = [&](Count which) {
    return static_cast<double>(image.bits(pixel * image.channels + which)) / white;
  };
  const double alpha = image.channels % 2 == 0 ? stored(image.channels - 1) : 1;
  const bool keeps_alpha = channels % 2 == 0;
  if (keeps_alpha && channel == channels - 1) return alpha;
  const double colour = image.channels < 3 ? stored(0)
                        : channels < 3     ? 0.299 * stored(0) + 0.587 * stored(1) + 0.114 * stored(2)
                                           : stored(channel);
  return keeps_alpha ? colour : std::lerp(1.0, colour, alpha);
}

void set_numbers(Array& array, const auto& bits_at) {
  const Count bytes = array.element.number.bytes();
  if (array.bytes() / bytes > most_filled_numbers)
    throw Error("{} is too large to fill with your own data. The limit is {} numbers.", array.name,
                grouped(most_filled_numbers));
  Dataset numbers{.number = array.element.number};
  numbers.values.reserve(array.bytes());
  for (Count i = 0; i < array.bytes() / bytes; ++i) numbers.push_back(bits_at(i));
  array.initial = Bytes(numbers.values);
}

void fill_from_image(const Dataset& image, Array& array, const Shape& data, ArraySize size) {
  const Count each = array.element.numbers();
  const Count places = data.size.volume() / (data.rank == 3 && data.size.z <= 4 ? data.size.z : 1);
  const Count numbers = saturating_product(array.elements(), each);
  const bool fits = places > 0 && numbers % places == 0 && numbers / places >= 1 && numbers / places <= 4;
  const Count channels = each > 1 ? each : fits ? numbers / places : image.channels;
  if (channels > 4) throw Error("An element of {} has {} numbers, and a pixel has at most 4.", array.name, each);
  const Dim3& own = image.shape.size;
  const bool follows_data = size == ArraySize::stays && fits && data.rank == 2;
  const Dim3 pixels = follows_data ? data.size : own;
  // An array of any other size gets the pixels as a plain row of numbers.
  if (size == ArraySize::follows_dataset || numbers == pixels.volume() * channels) {
    array.shape = {{pixels.x * channels / each, pixels.y}, 2};
    array.channels = static_cast<int>(channels);
  }
  const NumberType type = array.element.number;
  const bool is_deep = type.bits == 16 ? !type.is_signed() : type.bits > 16 && image.number.bits == 16;
  set_numbers(array, [&](Count i) {
    const Dim3 at = pixels.position(i / channels % pixels.volume());
    const double value = brightness(image, at.y % own.y * own.x + at.x % own.x, i % channels, channels);
    return type.is_floating() ? bits_of_real(value, type)
                              : static_cast<std::uint64_t>(std::lround(value * (is_deep ? 65'535 : 255)));
  });
}

Shape with_rank(const Dataset& dataset, Count numbers_each, int rank) {
  const Dim3& size = dataset.shape.size;
  const Count elements = dataset.channels > 0 ? size.volume() : std::max<Count>(size.volume() / numbers_each, 1);
  if (rank == 1) return {{elements}};
  if (dataset.shape.rank > 1) {
    const Count columns = std::max<Count>(elements / size.y / size.z, 1);
    return rank == 2 ? Shape{{columns, size.y * size.z}, 2}
                     : Shape{{columns, size.y, dataset.channels > 0 ? dataset.channels : size.z}, 3};
  }
  const Count side = std::lround(std::pow(static_cast<double>(elements), 1.0 / rank));
  const Dim3 even{side, side, rank == 3 ? side : 1};
  return {even.volume() == elements ? even : Dim3{elements}, rank};
}

}  // namespace

void fill_from(const Dataset& dataset, Array& array, const Shape& data, ArraySize size) {
  if (array.element.number.kind == NumberType::Kind::untyped)
    throw Error("The members of {} have different types, so it cannot be filled with numbers.", array.name);
  array.guessed = false;
  array.unset = {};
  array.padding = 0;
  if (dataset.channels > 0) return fill_from_image(dataset, array, data, size);
  const Count each = array.element.numbers();
  if (size == ArraySize::follows_dataset) {
    if (dataset.numbers() % each != 0)
      throw Error("An element of {} has {} numbers, and its data has {}.", array.name, each,
                  grouped(dataset.numbers()));
    array.shape = with_rank(dataset, each, dataset.shape.size.x % each == 0 ? dataset.shape.rank : 1);
    if (array.shape.rank == 1 && array.elements() == data.size.volume()) array.shape = data;
  }
  set_numbers(array, [&](Count i) { return converted(dataset, i % dataset.numbers(), array); });
}

void recognise_images(Launch& launch) {
  const auto given = std::ranges::find_if(launch.arrays, &Array::channels);
  const bool has_given = given != launch.arrays.end();
  if (launch.data.rank != 2 && !has_given) return;
  const Dim3 pixels = launch.data.rank == 2 ? launch.data.size : given->pixels();
  if (pixels.volume() == 0) return;
  for (Array& array : launch.arrays) {
    const Count each = array.element.numbers();
    const Count numbers = saturating_product(array.elements(), each);
    const Count channels = numbers / pixels.volume();
    if (array.channels > 0 || !array.users || array.space != record::Space::global || array.padding > 0 ||
        numbers % pixels.volume() != 0 || (channels != 1 && channels != 3 && channels != 4) || channels % each != 0)
      continue;
    const bool is_colour = channels > 1 && array.element.number == NumberType{NumberType::Kind::unsigned_integer, 8};
    if (has_given || is_colour) array.shape = {{pixels.x * channels / each, pixels.y}, 2};
    // Made-up contents would only be noise.
    if (has_given || (is_colour && !array.initial.empty())) array.channels = static_cast<int>(channels);
  }
  // What a kernel makes of a program's colour image is an image too.
  if (!has_given && std::ranges::any_of(launch.arrays, &Array::channels)) recognise_images(launch);
}

Scene sized_by_own_data(Scene scene, const Program& program) {
  if (!scene.open_data) return scene;
  std::optional<Shape> largest;
  const int rank = scene.open_block ? data_rank_of(program) : scene.data.rank;
  for (const Parameter& parameter : program.parameters) {
    const std::shared_ptr<const Dataset> dataset = parameter.element ? dataset_for(scene, parameter.name) : nullptr;
    if (!dataset || !parameter.element) continue;
    const Shape shape = with_rank(*dataset, parameter.element->numbers(), rank);
    if (!largest || shape.size.volume() > largest->size.volume()) largest = shape;
  }
  if (largest) return with_sizes(std::move(scene), {.data = largest});
  // A constant's data says nothing about a size that the scene already has.
  const bool has_own_data = std::ranges::any_of(std::views::values(scene.fills), is_own_data);
  scene.open_data = scene.open_block || !has_own_data;
  return scene;
}

}  // namespace gridscope
