#include "app/figure/parts/thread_row.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/words.hpp"
#include "app/figure/parts/fold.hpp"
#include "app/figure/plane/plane_labels.hpp"
#include "app/figure/stages.hpp"

namespace gridscope {
namespace {

class RowPainter {
 public:
  RowPainter(ViewContext& context, const Box& box, double label_width)
      : context_(context),
        pen_(context.pen),
        theme_(context.pen.theme),
        figure_data_(context.figure_data),
        launch_(figure_data_.launch()),
        box_(box),
        area_{box.left + label_width, box.top, box.right - 2, box.bottom},
        unit_(box.height() / thread_row_height),
        threads_row_{box.top + 38 * unit_, box.top + 76 * unit_},
        index_row_(box.top + 95 * unit_) {}

  ThreadRow draw(std::optional<Count> thread, double most_scale) && {
    if (thread) context_.layout.wanted_blocks.push_back(launch_.block_of(*thread));
    FoldMeasures measures = natural_measures();
    const bool gives_away = context_.view.question == Question::filtered;
    measures.with_key_threads = !gives_away;
    measures.smallest_scale = std::max(measures.smallest_scale, pen_.smallest_text / text_size::label + 0.001);
    const std::vector<FoldedBlock> blocks =
        fold_threads(figure_data_, gives_away ? std::nullopt : thread, measures, area_.width());
    stretch(measures, blocks, most_scale);
    double x = area_.left;
    for (const FoldedBlock& block : blocks) {
      const Box frame{x, box_.top + 2, x + measures.width_of(block), box_.bottom};
      block.threads.empty() ? draw_folded_blocks(block.blocks, frame) : draw_block(block, frame, measures.cell);
      x = frame.right + measures.gap;
    }
    if (shows(Stage::threads))
      label_row(launch_.block.rank == 1 ? "threadIdx.x" : "threadIdx", {area_.left, threads_row_.middle()});
    if (launch_.global_index && shows(Stage::indices))
      label_row(figure_data_.trace.program->variables[*launch_.global_index].name, {area_.left, index_row_});
    return {std::move(panel_cells_), {area_.left, box_.top + 2, x - measures.gap, box_.bottom}, measures.cell, scale_};
  }

 private:
  std::vector<std::string> block_titles(Count block) const {
    const std::string index = position_text(launch_.grid.size.position(block), launch_.grid.rank);
    return {fmt::format("blockIdx{} = {}", launch_.grid.rank == 1 ? ".x" : "", index), "block " + index, index};
  }

  FoldMeasures natural_measures() const {
    const std::size_t digits = std::to_string(std::max(launch_.threads(), launch_.data.size.volume()) - 1).size();
    const std::size_t own = compact(launch_.thread_idx(launch_.threads() - 1), launch_.block.rank).size();
    if (context_.medium == Medium::page) {
      // On a page the text may not shrink, so the spacing is as tight as it can be.
      return {pen_.mono_width(std::max({digits, own, std::size_t{3}}), text_size::label) + 6.5, 4, 6, 40,
              pen_.mono_width(block_titles(launch_.blocks() - 1).back().size(), text_size::label) + 20};
    }
    return {
        .cell = std::max(38.0, pen_.mono_width(std::max(digits, own + 1), text_size::label) + 8),
        .padding = 8,
        .gap = 12,
        .folded_blocks = 46,
        .narrowest_block = pen_.mono_width(block_titles(launch_.blocks() - 1).back().size(), text_size::label) + 20};
  }

  void stretch(FoldMeasures& measures, const std::vector<FoldedBlock>& blocks, double most_scale) {
    const double factor = std::min(area_.width() / measures.width_of(blocks), 3.6 * unit_);
    scale_ = std::min({factor, std::max(unit_ * 1.2, measures.smallest_scale * 1.1), most_scale});
    for (double* length :
         {&measures.cell, &measures.padding, &measures.gap, &measures.folded_blocks, &measures.narrowest_block}) {
      *length *= factor;
    }
    area_.left += (area_.width() - measures.width_of(blocks)) / 2;
    // All titles have one wording, which is the longest that fits every block.
    for (const FoldedBlock& block : blocks) {
      const std::vector<std::string> titles = block_titles(block.blocks.begin);
      const double room = measures.width_of(block) - 18 * scale_;
      while (!block.threads.empty() && title_form_ + 1 < titles.size() &&
             pen_.mono_width(titles[title_form_].size(), std::min(type_size(), text_size::label)) > room) {
        ++title_form_;
      }
      if (!block.threads.empty()) title_room_ = std::min(title_room_, room);
    }
  }

  bool shows(Stage stage) const { return context_.view.shows(stage); }
  double type_size() const { return text_size::label * scale_; }

  /// The row begins at `start`, and its label ends left of that.
  void label_row(const std::string& text, const Point& start) {
    const Span span = pen_.label(text);
    pen_.text(span, {start.x - name_gap, start.y},
              pen_.size_to_fit({span}, std::max(text_size::label, type_size()), start.x - box_.left - name_gap),
              Align::right);
  }

  void write_in(const Box& cell, Span span, double size) {
    const double fitted = pen_.size_to_fit({span}, size, cell.width() - cell_padding);
    pen_.text(std::move(span), cell.centre(), fitted, Align::centre);
  }

  CellCode code_of_threads(const Range& threads, int hue) const {
    CellCode code = 0;
    figure_data_.trace.summary->threads.for_each_kind(threads, [&](record::Mark flags, const Range&) {
      code |= code_of_thread(static_cast<record::ThreadFlags>(flags), hue);
    });
    return staged(code, Item::Kind::thread, context_.view);
  }

  void draw_block(const FoldedBlock& block, const Box& frame, double cell_width) {
    const int hue = hue_of_block(launch_, block.blocks.begin);
    const Colour strong = theme_.hues[hue].strong;
    if (shows(Stage::blocks)) pen_.add(Rect{frame, theme_.paper, {strong, 1.5}, 9 * scale_});
    const Span title{block_titles(block.blocks.begin)[title_form_], Font::mono_bold, strong};
    if (shows(Stage::blocks))
      pen_.text(title, {frame.left + 10 * scale_, (frame.top + threads_row_.from) / 2 + 1},
                pen_.size_to_fit({title}, type_size(), std::max(title_room_, frame.width() * 0.5)));
    double x = frame.centre().x - cell_width * real(std::ssize(block.threads)) / 2;
    for (const Range& threads : block.threads) {
      const PanelCell& panel_cell = panel_cells_.emplace_back(
          Item::Kind::thread, threads, Box{x, threads_row_.from, x + cell_width, threads_row_.to});
      x += cell_width;
      if (!shows(Stage::threads)) continue;
      const CellCode code = code_of_threads(threads, hue);
      pen_.single_cell(panel_cell.box, code, CellStyle::keys);
      const std::string own =
          panel_cell.single() ? compact(launch_.thread_idx(threads.begin), launch_.block.rank) : "…";
      write_in(panel_cell.box, {own, Font::mono, theme_.ink}, type_size() * 1.06);
      if (panel_cell.single() && shows(Stage::indices)) {
        const Colour colour = (code & (cell::illegal | cell::stray)) != 0 ? theme_.illegal.strong
                              : (code & cell::filtered) != 0              ? theme_.filtered.strong
                                                                          : theme_.muted;
        write_in(Box::around({panel_cell.box.centre().x, index_row_}, cell_width, 1),
                 {global_index_text(figure_data_, threads.begin), Font::mono, colour}, type_size());
      }
    }
  }

  void draw_folded_blocks(const Range& blocks, const Box& frame) {
    const Range threads{blocks.begin * launch_.block_size(), blocks.end * launch_.block_size()};
    const Box cell{frame.left + 4, threads_row_.from, frame.right - 4, threads_row_.to};
    panel_cells_.emplace_back(Item::Kind::thread, threads, cell);
    if (!shows(Stage::blocks)) return;
    const Count count = blocks.end - blocks.begin;
    const CellCode code = code_of_threads(threads, hue_of_block(launch_, blocks.begin));
    pen_.single_cell(cell, (code & cell::any_hue) != 0 && count > 1 ? code | cell::any_hue : code, CellStyle::keys);
    write_in(cell, {"…", Font::mono, theme_.ink}, type_size() * 1.06);
    const Box wide = frame.grown(4 * scale_);
    const auto caption = [&](const std::string& text, double y) {
      write_in(Box::around({wide.centre().x, y}, wide.width(), 1), {text, Font::sans, theme_.muted},
               std::max(type_size() * 0.9, text_size::label * 0.9));
    };
    const bool fits = pen_.size_to_fit({{grouped(count), Font::sans}}, type_size(), wide.width() - cell_padding) >=
                      std::max(pen_.smallest_text, 9.0);
    const std::string rounded =
        count < 1'000'000 ? fmt::format("{:.0f}k", real(count) / 1e3) : fmt::format("{:.1f}M", real(count) / 1e6);
    caption(fits || count < 10'000 ? grouped(count) : rounded, index_row_ - 5 * unit_);
    caption(std::string(agreeing(count, "block", "blocks")), index_row_ - 5 * unit_ + type_size());
  }

  ViewContext& context_;
  Pen& pen_;
  const Theme& theme_;
  const FigureData& figure_data_;
  const Launch& launch_;
  Box box_;
  /// This is the box without the names of its rows.
  Box area_;
  /// The heights are scaled by `unit_`, and the text by `scale_`.
  double unit_;
  double scale_ = 1;
  Interval threads_row_;
  double index_row_;
  std::size_t title_form_ = 0;
  double title_room_ = box_.width();
  std::vector<PanelCell> panel_cells_;
};

}  // namespace

ThreadRow draw_thread_row(ViewContext& context, const Box& box, double label_width, std::optional<Count> thread,
                          double most_scale) {
  return RowPainter(context, box, label_width).draw(thread, most_scale);
}

}  // namespace gridscope
