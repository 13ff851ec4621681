#include <libexif/exif-data.h>

#include <algorithm>

#include "app/data/codecs.hpp"

namespace gridscope {

int orientation_in(std::string_view exif) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(exif.data()), exif.size()), exif_data_unref);
  const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

Dataset turned_upright(Dataset image, int orientation) {
  if (orientation == 1) return image;
  const bool transposes = orientation >= 5;
  const bool mirrors_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool mirrors_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const Dim3 stored = image.shape.size;
  const Dim3 upright = transposes ? Dim3{stored.y, stored.x} : stored;
  const Count pixel_bytes = Count{image.channels} * image.number.bytes();
  std::vector<std::byte> turned(image.values.size());
  for (Count y = 0; y < stored.y; ++y) {
    for (Count x = 0; x < stored.x; ++x) {
      Dim3 to{mirrors_x ? stored.x - 1 - x : x, mirrors_y ? stored.y - 1 - y : y, 0};
      if (transposes) std::swap(to.x, to.y);
      std::copy_n(&image.values[stored.number({x, y, 0}) * pixel_bytes], pixel_bytes,
                  &turned[upright.number(to) * pixel_bytes]);
    }
  }
  image.shape.size = upright;
  image.values = std::move(turned);
  return image;
}

}  // namespace gridscope
