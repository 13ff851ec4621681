#pragma once

#include "app/figure/views.hpp"
#include "app/pipeline/view_analyser.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {

inline FigureData figure_data_of(const Scene& scene) {
  const LaunchRun run = run_of(scene);
  return make_figure_data(run.trace, run.report);
}

/// Returns data with all that the view needs, and with detail for the thread that it shows.
FigureData analysed_figure_data(const Scene& scene, const View& view, EngineChoice engine = EngineChoice::cpu);

inline const Fonts& test_fonts() {
  static const Fonts fonts;
  return fonts;
}

/// These are the canvases of a 1600 × 900 window and of a 1024 × 768 one.
inline constexpr Box wide_canvas{0, 0, 1114, 658};
inline constexpr Box narrow_canvas{0, 0, 718, 661};

inline Layout layout_of(const FigureData& figure_data, const View& view = {}, const Box& box = wide_canvas) {
  return lay_out_view(figure_data, view, box, test_fonts(), light_theme);
}

inline std::string plain(const Text& text) {
  std::string all;
  for (const Span& span : text.spans) all += span.text;
  return all;
}

/// Returns all texts of the figure, with a space after each.
std::string words_in(const Figure& figure);

/// Returns whether the machine has a font for every character of the text. On CI it must.
bool has_fonts_for(std::string_view text);

/// Describes the first text that is too small, leaves `box` or overlaps another. Returns "" if there is none.
std::string first_text_fault(const Figure& figure, const Box& box, double smallest_size);

/// Returns the options for launches that are tiny, huge or lopsided.
std::vector<std::vector<std::string>> awkward_launches();

}  // namespace gridscope::testing
