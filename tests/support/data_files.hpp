// These functions make data files byte by byte, without the product's writers.
#pragma once

#include <string>
#include <vector>

namespace gridscope::testing {

struct PngHeader {
  int width;
  int height;
  int depth;
  int colour_type;
};

std::string png_chunk(std::string_view type, std::string_view data);
/// `rows` has each row's bytes, and `chunks` go ahead of them.
std::string png_file(const PngHeader& header, const std::vector<std::string>& rows, const std::string& chunks = "");
/// The block also names a place, which must not travel with the picture.
std::string exif_block(int orientation);
/// The JPEG is 32 × 16 and black, but for a white square of 8 in its top left corner.
std::string jpeg_file(int orientation);
std::string npy_file(std::string_view dtype, bool fortran_order, std::string_view shape, std::string_view bytes);

}  // namespace gridscope::testing
