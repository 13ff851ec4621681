#include "app/figure/views/mapping/printed_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/words.hpp"
#include "app/figure/focus.hpp"
#include "app/figure/parts/strip.hpp"
#include "app/figure/stages.hpp"

namespace gridscope {
namespace {

constexpr double gap = 16;
constexpr double narrowest_card = 250;
constexpr double lowest_row = 24;
constexpr double highest_row = 68;
/// The title's height is in rows.
constexpr double title_height = 1.15;

/// Cuts [0, count) into at most `most` ranges. The first few numbers, the last and `also` get their own.
std::vector<Range> first_and_last(Count count, Count most, Count also) {
  std::vector<Count> wanted = {also, 0, count - 1};
  for (Count number = 1; number < std::min(count, most); ++number) wanted.push_back(number);
  return fold_elements(wanted, count, std::max<Count>(most, 1));
}

class Cards {
 public:
  Cards(ViewContext& context, const Box& box)
      : context_(context),
        pen_(context.pen),
        launch_(context.figure_data.launch()),
        box_(box),
        focus_(focus_on(context.figure_data, context.view.selected).thread.value_or(0)) {}

  void draw() && {
    const auto most_columns = std::clamp<Count>(static_cast<Count>(box_.width() / (narrowest_card + gap)), 1, 4);
    const double full = (real(launch_.block_size()) + title_height + 0.3) * lowest_row + gap;
    const auto most_shelves = std::max<Count>(static_cast<Count>(box_.height() / full), 1);
    const std::vector<Range> blocks =
        first_and_last(launch_.blocks(), std::max<Count>(most_columns * most_shelves, 3), launch_.block_of(focus_));
    // As few cards as possible stand side by side, which leaves their lines the most room.
    const Count shelves =
        std::min(std::max(most_shelves, ceil_div(std::ssize(blocks), most_columns)),
                 ceil_div(std::ssize(blocks), std::ssize(blocks) > 2 ? std::min<Count>(most_columns, 2) : 1));
    const Count columns = ceil_div(std::ssize(blocks), shelves);
    const Point pitch{(box_.width() + gap) / real(columns), (box_.height() + gap) / real(shelves)};
    const auto rows = std::clamp<Count>(static_cast<Count>((pitch.y - gap) / lowest_row - title_height - 0.3), 1,
                                        launch_.block_size());
    row_ = std::min((pitch.y - gap) / (real(rows) + title_height + 0.3), highest_row);
    const double height = row_ * (real(rows) + title_height + 0.3);
    for (Count i = 0; i < std::ssize(blocks); ++i) {
      const Point corner =
          box_.origin() + Point{pitch.x * real(i % columns) + 1, (height + gap) * real(i / columns) + 1};
      draw_card(blocks[i], {corner.x, corner.y, corner.x + pitch.x - gap - 2, corner.y + height - 2}, rows);
    }
    add_cell_panel(context_.layout, box_, std::move(panel_cells_));
  }

 private:
  double type_size() const { return std::clamp(row_ * 0.4, 13.0, 24.0); }

  void draw_card(const Range& blocks, Box card, Count rows) {
    if (!context_.view.shows(Stage::blocks)) return;
    if (blocks.end - blocks.begin > 1) {
      pen_.add(Rect{.box = card, .stroke = {pen_.theme.rule, 1.5, true}, .radius = 9});
      return write_in(pen_, card, {counted(blocks.end - blocks.begin, "more block"), Font::sans, pen_.theme.muted},
                      type_size());
    }
    const int hue = hue_of_block(launch_, blocks.begin);
    const Colour strong = pen_.theme.hues[hue].strong;
    pen_.add(Rect{card, pen_.theme.paper, {strong, 1.5}, 9});
    card = {card.left + 12, card.top, card.right - 10, card.bottom};
    const Span title{fmt::format("blockIdx{} = {}", launch_.grid.rank == 1 ? ".x" : "",
                                 position_text(launch_.grid.size.position(blocks.begin), launch_.grid.rank)),
                     Font::mono_bold, strong};
    pen_.text(title, {card.left, card.cut_top(row_ * title_height).centre().y + 2},
              pen_.size_to_fit({title}, type_size(), card.width()));
    const Count first = blocks.begin * launch_.block_size();
    const std::size_t digits = compact(launch_.thread_idx(launch_.block_size() - 1), launch_.block.rank).size();
    for (const auto& [begin, end] : first_and_last(launch_.block_size(), rows, focus_ - first)) {
      if (!context_.view.shows(Stage::threads)) return;
      Box row = card.cut_top(row_);
      const PanelCell& panel_cell = panel_cells_.cells.emplace_back(
          Item::Kind::thread, Range{first + begin, first + end},
          row.cut_left(std::max(row_, pen_.mono_width(digits, type_size()) + 14)).grown(-2));
      const CellCode code = code_of_thread(context_.figure_data.trace.flags_of(first + begin), hue);
      pen_.single_cell(panel_cell.box, staged(code, Item::Kind::thread, context_.view), CellStyle::keys);
      write_in(pen_, panel_cell.box,
               {panel_cell.single() ? compact(launch_.thread_idx(begin), launch_.block.rank) : "…", Font::mono,
                pen_.theme.ink},
               type_size());
      row.left += 10;
      if (panel_cell.single() && context_.view.shows(Stage::arrows)) draw_text(first + begin, row);
    }
  }

  void draw_text(Count thread, const Box& row) {
    const auto lines =
        std::ranges::equal_range(context_.figure_data.trace.summary->printed, thread, {}, &PrintedLine::thread);
    std::string text;
    for (const PrintedLine& line : lines) text += text.size() < 400 ? line.text : "";
    Span span{on_one_line(text), Font::mono, pen_.theme.ink};
    const double size =
        std::max({pen_.size_to_fit({span}, type_size(), row.width()), text_size::least, pen_.smallest_text});
    pen_.text(pen_.shortened(std::move(span), size, row.width() + 0.1), {row.left, row.centre().y}, size);
  }

  ViewContext& context_;
  Pen& pen_;
  const Launch& launch_;
  Box box_;
  Count focus_;
  double row_ = lowest_row;
  PanelCells panel_cells_;
};

}  // namespace

void draw_printed_lines(ViewContext& context, const Box& box) { Cards(context, box).draw(); }

}  // namespace gridscope
