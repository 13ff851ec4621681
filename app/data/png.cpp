#include <png.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "app/base/error.hpp"
#include "app/data/codecs.hpp"

namespace gridscope {
namespace {

[[noreturn]] void throw_png_error(png_structp /*png*/, png_const_charp message) {
  throw Error("It is a damaged PNG: {}.", message);
}

void ignore_png_warning(png_structp /*png*/, png_const_charp /*message*/) {}

enum class PngUse : std::uint8_t { read, write };

struct PngHandle {
  explicit PngHandle(PngUse chosen) : use(chosen) {
    if (info == nullptr) throw std::bad_alloc();
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  PngHandle(const PngHandle&) = delete;
  PngHandle& operator=(const PngHandle&) = delete;
  ~PngHandle() {
    use == PngUse::read ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info);
  }

  PngUse use;
  png_structp png = (use == PngUse::read ? png_create_read_struct : png_create_write_struct)(
      PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, ignore_png_warning);
  png_infop info = png_create_info_struct(png);
};

void take_png_bytes(png_structp png, png_bytep into, std::size_t size) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (rest.size() < size) png_error(png, "it ends too soon");
  std::memcpy(into, rest.data(), size);
  rest.remove_prefix(size);
}

Dataset in_eight_bits(const Dataset& image) {
  Dataset scaled{image.shape, image.channels, {NumberType::Kind::unsigned_integer, 8}};
  const double white = image.white();
  for (Count i = 0; i < image.numbers(); ++i)
    scaled.push_back(image.value(i) > 0 ? std::lround(std::min(image.value(i) / white, 1.0) * 255) : 0);
  return scaled;
}

}  // namespace

Dataset decode_png(std::string_view file) {
  const PngHandle handle(PngUse::read);
  png_struct* const png = handle.png;
  png_info* const info = handle.info;
  png_set_read_fn(png, &file, take_png_bytes);
  png_read_info(png, info);
  Dataset image{.shape = {{png_get_image_width(png, info), png_get_image_height(png, info)}, 2}};
  require_usable(image.shape, "pixels");
  png_set_expand(png);
  png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  image.channels = png_get_channels(png, info);
  image.number = {NumberType::Kind::unsigned_integer, png_get_bit_depth(png, info)};
  const std::size_t row_bytes = png_get_rowbytes(png, info);
  image.values.resize(row_bytes * image.shape.size.y);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t at = 0; at < image.values.size(); at += row_bytes)
      png_read_row(png, reinterpret_cast<png_bytep>(&image.values[at]), nullptr);
  }
  png_read_end(png, info);
  png_uint_32 size = 0;
  png_bytep exif = nullptr;
  if (png_get_eXIf_1(png, info, &size, &exif) == 0) return image;
  return turned_upright(std::move(image),
                        orientation_in(std::string("Exif\0\0", 6).append(reinterpret_cast<const char*>(exif), size)));
}

std::string encode_png(const Dataset& image) {
  if (image.number.kind != NumberType::Kind::unsigned_integer || image.number.bits > 16)
    return encode_png(in_eight_bits(image));
  constexpr std::array types = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
  constexpr int quick_compression = 3;
  const PngHandle handle(PngUse::write);
  png_struct* const png = handle.png;
  png_info* const info = handle.info;
  std::string file;
  const auto append = [](png_structp to, png_bytep bytes, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(to))->append(reinterpret_cast<const char*>(bytes), size);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_compression_level(png, quick_compression);
  png_set_IHDR(png, info, image.shape.size.x, image.shape.size.y, image.number.bits, types.at(image.channels),
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  png_set_swap(png);
  for (std::size_t at = 0; at < image.values.size(); at += png_get_rowbytes(png, info))
    png_write_row(png, reinterpret_cast<png_const_bytep>(&image.values[at]));
  png_write_end(png, nullptr);
  return file;
}

}  // namespace gridscope
