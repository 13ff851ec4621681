#include "app/ui/panels/progress_card.hpp"

namespace gridscope::ui {
namespace {

constexpr Point largest_progress_card{620, 64};
constexpr double block_map_height = 150;

/// A map has a cell for each block, or for each patch of blocks in a large grid. The layers of a grid stand below each
/// other, and a long row is folded.
struct BlockMap {
  explicit BlockMap(const Dim3& grid) : blocks(grid.volume()) {
    constexpr Count most_columns = 96;
    constexpr Count most_rows = 24;
    row_length = grid.x < blocks || blocks <= most_columns / 2
                     ? grid.x
                     : static_cast<Count>(std::ceil(std::sqrt(4 * real(blocks))));
    patch = std::max(ceil_div(row_length, most_columns), ceil_div(ceil_div(blocks, row_length), most_rows));
    columns = ceil_div(row_length, patch);
    rows = ceil_div(ceil_div(blocks, row_length), patch);
  }

  /// Returns the first and the last block of a cell. Blocks are run in the order of their numbers.
  std::pair<Count, Count> ends_of(Count row, Count column) const {
    const Count last = ((row + 1) * patch - 1) * row_length + std::min((column + 1) * patch, row_length) - 1;
    return {row * patch * row_length + column * patch, std::min(last, blocks - 1)};
  }

  Count blocks;
  Count row_length;
  /// A cell is this many blocks wide and high.
  Count patch;
  Count columns;
  Count rows;
};

void draw_blocks(Widgets& widgets, const BlockMap& map, const Ranges& done, const Box& room) {
  constexpr double largest_cell = 24;
  const double side = std::min({room.width() / real(map.columns), room.height() / real(map.rows), largest_cell});
  const Point origin = Box::around(room.centre(), side * real(map.columns), side * real(map.rows)).origin();
  for (Count row = 0; row < map.rows; ++row) {
    for (Count column = 0; column < map.columns; ++column) {
      const auto [first, last] = map.ends_of(row, column);
      if (first >= map.blocks) return;
      const Point corner = origin + Point{real(column), real(row)} * side;
      widgets.fill({corner.x, corner.y, corner.x + side - 1, corner.y + side - 1},
                   done.contains(first) && done.contains(last) ? widgets.theme.accent : widgets.theme.rule);
    }
  }
}

}  // namespace

void progress_card(const Context& context, const Box& stage) {
  constexpr double stop_width = 72;
  constexpr double track_height = 7;
  const auto& [widgets, workspace, input, send] = context;
  std::optional<Advance> advance = workspace.results.advance;
  const bool is_programs = !advance;
  if (const auto& session = workspace.program.session; is_programs && session && !session->run)
    advance = session->advance;
  // The bar above the picture already says where a program is.
  if (!advance || (is_programs && !advance->grid)) return;
  const Theme& theme = widgets.theme;
  const double height = largest_progress_card.y + (advance->grid ? block_map_height + card_padding : 0);
  const Box card = Box::around(inset(stage, 0, group_gap).cut_bottom(height).centre(),
                               std::min(stage.width() - 2 * card_margin, largest_progress_card.x), height);
  widgets.painter.paint(Rect{card, theme.paper, {theme.accent, thick_border}, card_radius});
  Box inside = card.grown(-card_padding);
  if (advance->grid)
    draw_blocks(widgets, BlockMap(*advance->grid), advance->blocks_done,
                take_top(inside, block_map_height, card_padding));
  if (widgets.button("stop", take_right(inside, stop_width, card_padding), "Stop"))
    send(is_programs ? Action::stop_program : Action::stop_launch);
  widgets.tooltip("Key: Esc");
  Box track = inside.cut_bottom(track_height);
  widgets.fill(track, theme.rule, track_height / 2);
  widgets.fill(track.cut_left(std::max(track.width() * advance->share, track_height)), theme.accent, track_height / 2);
  widgets.label(inside.cut_top(2 * control_gap), widgets.plain(advance->text()), Align::left, message_text);
}

}  // namespace gridscope::ui
