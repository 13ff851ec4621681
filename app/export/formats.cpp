#include "app/export/formats.hpp"

#include "app/base/error.hpp"
#include "app/platform/files.hpp"

namespace gridscope {

Encoder encoder_for(const std::filesystem::path& file) {
  constexpr auto encoders = std::to_array<std::pair<std::string_view, Encoder>>(
      {{".png", png_of}, {".svg", svg_of}, {".pdf", pdf_of}, {".tex", tikz_of}, {".gif", gif_of}});
  for (const auto& [ending, encoder] : encoders) {
    if (ending == ending_of(file)) return encoder;
  }
  throw Error("A figure's name must end in .png, .svg, .pdf, .tex, .gif or .html, and '{}' does not.", file.string());
}

std::string short_number(double value) { return fmt::to_string(std::round(value * 100) / 100 + 0.0); }

}  // namespace gridscope
