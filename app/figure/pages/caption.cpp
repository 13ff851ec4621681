#include "app/figure/pages/caption.hpp"

#include "app/base/words.hpp"

namespace gridscope {

std::string caption_of(const FigureData& figure_data, const Headline& headline) {
  const std::string title = text_of(headline.title);
  return std::string(trimmed(fmt::format("The launch of {}: {}{} {}", figure_data.trace.program->name, title,
                                         title.ends_with('?') ? "" : ".", headline.detail)));
}

std::string alt_text_of(const FigureData& figure_data, CellCode kinds) {
  const Array* array = figure_data.main_array();
  const std::string data = array == nullptr ? "the data" : "the array " + array->name;
  // The descriptions are in the order of `Drawing`.
  const std::array<std::string, 6> looks = {
      fmt::format("Blocks of threads in a row, with an arrow from each thread to its element of {} below.", data),
      fmt::format("Blocks of threads in a row, with arrows from what they read above to {} below.", data),
      fmt::format("A grid of blocks of threads with the outline of the data over it, next to {} coloured by block.",
                  data),
      fmt::format("A grid of blocks of threads, next to {} and the other arrays, each coloured by block.", data),
      fmt::format("Blocks of threads as cubes, next to the same threads and {} as slices along z.", data),
      "A card for each block, with the line that each of its threads prints."};
  constexpr std::array<std::pair<CellCode, std::string_view>, 6> marks = {
      {{cell::read_only, "Elements that are only read are hollow."},
       {cell::filtered, "Filtered threads are hatched."},
       {cell::illegal, "Illegal accesses are crossed."},
       {cell::stray, "Out-of-bounds threads that run are underlined."},
       {cell::several, "Elements that threads race on have a filled corner."},
       {cell::unwritten, "Untouched elements are dotted."}}};
  std::string text = looks[static_cast<std::size_t>(figure_data.planes->drawing)];
  for (const auto& [code, sentence] : marks) {
    if ((kinds & code) != 0) text += fmt::format(" {}", sentence);
  }
  return text;
}

}  // namespace gridscope
