#pragma once

// The same artwork always gives the same bytes.

#include <filesystem>
#include <string>
#include <string_view>

#include "app/export/surface.hpp"

namespace gridscope {

std::string png_of(const Artwork& artwork);
std::string svg_of(const Artwork& artwork);
std::string pdf_of(const Artwork& artwork);
/// A page for each. The file takes its title from the first.
std::string pdf_of_pages(std::span<const Artwork> pages);
std::string tikz_of(const Artwork& artwork);

using Encoder = std::string (*)(const Artwork&);
/// By the file's ending. Throws if that is none of the four.
Encoder encoder_for(const std::filesystem::path& file);

/// With at most two decimals, whatever the locale.
std::string short_number(double value);

}  // namespace gridscope
