#pragma once

// The same artwork always gives the same bytes.

#include <filesystem>
#include <string>

#include "app/export/surface.hpp"

namespace gridscope {

std::string png_of(const Artwork& artwork);
std::string svg_of(const Artwork& artwork);
std::string pdf_of(const Artwork& artwork);
/// Each artwork becomes a page. The file takes its title from the first.
std::string pdf_of_pages(std::span<const Artwork> pages);
std::string tikz_of(const Artwork& artwork);
/// This writes a GIF of one frame. See gif.hpp for more.
std::string gif_of(const Artwork& artwork);

/// The artwork must not be transparent.
Raster raster_of(const Artwork& artwork);
std::string png_of_raster(const Raster& raster);

struct ImageFormat {
  std::string_view media_type;
  std::string (*encode)(const Raster&);
};
/// Returns what stands inside an `svg` element. Its text has the classes `s` or `m`, and `b`, for its fonts.
std::string svg_shapes(const Artwork& artwork, ImageFormat images);

using Encoder = std::string (*)(const Artwork&);
/// Chooses the format by the file's ending. Throws if the ending is none of the five.
Encoder encoder_for(const std::filesystem::path& file);

/// Writes the number with at most two decimals, in any locale.
std::string short_number(double value);

}  // namespace gridscope
