// These functions read and write the formats of data files. An error's sentence calls the file "it".
#pragma once

#include <string_view>

#include "app/data/dataset.hpp"

namespace gridscope {

/// An image is turned as its EXIF orientation says.
Dataset decode_png(std::string_view file);
Dataset decode_jpeg(std::string_view file);
Dataset decode_csv(std::string_view file);
Dataset decode_npy(std::string_view file);
/// Reads numbers with commas or spaces between them.
Dataset decode_list(std::string_view text);

/// Data of other types than 8 or 16 bits is scaled to 8, by `Dataset::white`.
std::string encode_png(const Dataset& image);
std::string encode_csv(const Dataset& data);
std::string encode_npy(const Dataset& data);
/// Returns the same JPEG with no metadata but its orientation.
std::string without_metadata(std::string_view jpeg);

/// `exif` is a JPEG file, or an EXIF block with its header. Returns 1 if it states no orientation.
int orientation_in(std::string_view exif);
Dataset turned_upright(Dataset image, int orientation);

}  // namespace gridscope
