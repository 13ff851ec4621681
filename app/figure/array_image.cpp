#include "app/figure/array_image.hpp"

#include "app/analysis/array_values.hpp"
#include "app/base/error.hpp"

namespace gridscope {
namespace {

constexpr double longest_raster_side = 1024;

std::uint32_t colour_of_pixel(const Dataset& row, Count pixel, double white) {
  const auto level = [&](Count channel) {
    const double value = row.value(pixel * row.channels + channel) / white;
    return value > 0 ? std::min(value, 1.0) : 0;
  };
  // A kernel often leaves alpha at 0, which would hide all that it did.
  std::uint32_t colour = 0xff;
  for (const Count channel : {0, 1, 2})
    colour = colour << 8 | static_cast<std::uint32_t>(std::lround(level(row.channels < 3 ? 0 : channel) * 255));
  return colour;
}

bool has_mark(const Trace& trace, std::size_t array, bool (*test)(record::Mark)) {
  return trace.summary->arrays[array].marks.any(test);
}

bool is_read_mark(record::Mark mark) { return (mark & record::was_read) != 0; }

}  // namespace

Raster part_of(const Trace& trace, const ArrayImage& image, const Range& columns, const Range& rows) {
  const Array& array = trace.launch->arrays[image.array];
  const Count each = array.channels / array.element.numbers();
  const bool keeps_unwritten = has_mark(trace, image.array, is_read_mark);
  Raster raster{columns.end - columns.begin, rows.end - rows.begin};
  for (Count y = rows.begin; y < rows.end; ++y) {
    const Count first = y * array.shape.size.x + columns.begin * each;
    const Range elements{first, first + raster.width * each};
    const Dataset row{{}, array.channels, array.element.number, bytes_of(trace, image.array, elements, image.moment)};
    const std::size_t start = raster.pixels.size();
    for (Count x = 0; x < raster.width; ++x) raster.pixels.push_back(colour_of_pixel(row, x, image.white));
    if (image.moment == Moment::before) continue;
    std::vector<bool> written(raster.width, keeps_unwritten);
    trace.summary->arrays[image.array].marks.for_each_kind(elements, [&](record::Mark mark, const Range& run) {
      for (Count element = run.begin; element < run.end && record::was_written(mark); ++element) {
        written[(element - first) / each] = true;
        if ((mark & record::several_writers) != 0)
          raster.pixels[start + (element - first) / each] = 0xff000000 | light_theme.illegal.strong.rgb;
      }
    });
    for (Count x = 0; x < raster.width; ++x) raster.pixels[start + x] *= written[x] ? 1 : 0;
  }
  return raster;
}

std::vector<ArrayImage> images_of(const Trace& trace, const std::stop_token& stop) {
  std::vector<ArrayImage> images;
  for (const Moment moment : {Moment::before, Moment::after}) {
    for (std::size_t i = 0; i < trace.launch->arrays.size(); ++i) {
      const Array& array = trace.launch->arrays[i];
      if (array.channels == 0 || array.space != record::Space::global || array.pixels().volume() > most_data_elements ||
          !has_mark(trace, i, moment == Moment::before ? is_read_mark : record::was_written))
        continue;
      if (stop.stop_requested()) throw Cancelled();
      ArrayImage image{i, moment, array.element.number.bits == 8 ? 255 : values_of(trace, i, moment).white()};
      const Dim3 size = array.pixels();
      Raster raster = part_of(trace, image, {0, size.x}, {0, size.y});
      if (const double scale = longest_raster_side / real(std::max(size.x, size.y)); scale < 1)
        raster = resampled(raster, std::lround(std::ceil(real(size.x) * scale)),
                           std::lround(std::ceil(real(size.y) * scale)));
      image.raster = std::make_shared<const Raster>(std::move(raster));
      images.push_back(std::move(image));
    }
  }
  return images;
}

void draw_image(Pen& pen, const Box& box, std::shared_ptr<const Raster> raster) {
  if (std::ranges::count(raster->pixels, 0) > 0) pen.single_cell(box, cell::unwritten, CellStyle::field);
  if (pen.theme.accent == print_theme.accent) {
    Raster greys = *raster;
    for (std::uint32_t& pixel : greys.pixels) {
      const Colour colour = opaque(pixel & 0xffffff);
      pixel =
          (pixel & 0xff000000) | (299 * colour.red() + 587 * colour.green() + 114 * colour.blue()) / 1000 * 0x010101;
    }
    raster = std::make_shared<const Raster>(std::move(greys));
  }
  pen.add(Image{box, std::move(raster)});
}

}  // namespace gridscope
