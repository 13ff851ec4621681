#pragma once

#include <filesystem>

#include "app/pipeline/live/bundle.hpp"

namespace gridscope {

bool is_live_page(const std::filesystem::path& file);

/// Says whether `page_runtime` has to install Emscripten and build with it, which takes some minutes.
bool page_runtime_is_unbuilt();
/// Returns the script that all pages share, with the engine and the fonts in it. In a checkout it is brought up to date
/// first.
std::string page_runtime(const std::stop_token& stop);

/// These files are beside the pages of a site.
inline constexpr std::string_view site_runtime_file = "gridscope.js";
inline constexpr std::string_view site_index_file = "index.html";

struct PageSetting {
  /// Without the runtime in it, the page is one of a site.
  std::optional<std::string> inline_runtime;
  /// The page tells its reader that the kernel is edited in a notebook's cell, and not in the window.
  bool under_cell = false;
};

std::string live_page(const LiveBundle& bundle, const PageSetting& setting);

/// Returns the style sheet of pages and of a site's index, with the colours of the light and the dark theme.
std::string page_style();

}  // namespace gridscope
