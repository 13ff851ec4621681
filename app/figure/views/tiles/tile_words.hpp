// These functions say in words what the tiles view shows.
#pragma once

#include "app/figure/views.hpp"

namespace gridscope {

/// Says whether the followed thread wrote this.
bool is_followed(const FigureData& figure_data, const Holding& holding);

/// Returns the phase or the round of writes that the view shows, counted from 1.
Count shown_step(const BlockFlow& flow, const View& view);
/// Returns the position in `rounds` of that round, or of the last input if the block writes nothing.
std::size_t shown_round(const BlockFlow& flow, const View& view);

inline constexpr Count halo_hue = 2;
/// Results have the halo's hue where there is no halo.
Count output_hue(const BlockFlow& flow);
/// An array that is read and written has the first hue as an input.
Count input_hue(const BlockFlow& flow, std::size_t array);
/// Each input has its own hue, which its copies keep. `array` is a position in the launch's arrays.
Count hue_of_array(const BlockFlow& flow, std::size_t array);
CellCode code_of_cell(const BlockFlow& flow, const FlowCell& cell);
/// Returns the cell's value, its index or its thread, as the view asks.
std::string label_of_cell(const ViewContext& context, const Holding& holding);

Headline tiles_headline(const FigureData& figure_data, const View& view);
std::map<int, LineNote> tiles_notes(const FigureData& figure_data, const View& view, Count thread);
Legend tiles_legend(const Pen& pen, const FigureData& figure_data, const View& view);

/// A thumbnail has no words, and a step can hide them as its formula.
bool has_tile_words(const ViewContext& context);
/// Writes what the followed thread does in this step, and what the launch loads. Returns the height that it took.
double draw_tile_words(const ViewContext& context, Pen& pen, Box box);
/// Returns the most that the words take in any step, so that the picture keeps its place.
double tile_words_height(double width);

}  // namespace gridscope
