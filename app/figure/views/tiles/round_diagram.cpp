#include "app/figure/views/tiles/round_diagram.hpp"

#include <set>

#include "app/base/words.hpp"
#include "app/figure/parts/cell_panel.hpp"
#include "app/figure/parts/columns.hpp"
#include "app/figure/views/tiles/tile_words.hpp"

namespace gridscope {
namespace {

constexpr double lowest_round = 30;
constexpr double highest_round = 190;
constexpr double widest_round_cell = 72;
constexpr Count most_round_columns = 4096;

/// A lane is where one array's elements stand in all its rows. It has those that the block touches.
struct ArrayLane {
  std::vector<Count> elements;
  double offset = 0;

  std::optional<Count> place_of(Count element) const {
    const auto found = std::ranges::lower_bound(elements, element);
    return found != elements.end() && *found == element ? std::optional(found - elements.begin()) : std::nullopt;
  }
};

class RoundDiagram {
 public:
  explicit RoundDiagram(ViewContext& context)
      : context_(context),
        pen_(context.pen),
        launch_(context.figure_data.launch()),
        flow_(*context.figure_data.analyses.flow),
        holdings_(flow_.trace.holdings),
        current_(shown_round(flow_, context.view)) {
    for (const FlowArray& array : flow_.arrays) {
      std::vector<Count>& elements = lanes_.emplace_back().elements;
      std::ranges::set_union(array.loaded, array.stored, std::back_inserter(elements));
      elements.resize(std::min<Count>(std::ssize(elements), most_round_columns));
    }
    align_lanes();
  }

  void draw(Box box) {
    const double words = tile_words_height(box.width());
    const bool has_words = box.height() > 3 * words && has_tile_words(context_);
    if (has_words) box.bottom -= words;
    const Box whole = box;
    names_ = box.cut_left(box.width() < narrow_width ? 58 : 104);
    box.top += 16;
    const auto count =
        std::min(flow_.rounds.size(), static_cast<std::size_t>(std::max(box.height() / lowest_round, 1.0)));
    first_ = current_ >= count ? current_ + 1 - count : 0;
    pitch_ = std::min(box.width() / width_, widest_round_cell);
    left_ = box.left + (box.width() - pitch_ * width_) / 2;
    names_.right = left_;
    top_ = box.top;
    height_ = std::clamp(std::min(box.height() / real(static_cast<Count>(count)) * 0.5, std::max(pitch_ * 0.8, 24.0)),
                         14.0, 46.0);
    row_pitch_ = std::min((box.height() - height_ - 18) / real(std::max<Count>(static_cast<Count>(count) - 1, 1)),
                          highest_round);
    for (std::size_t round = first_; round <= current_; ++round) draw_edges(round);
    ring_other_reads();
    for (std::size_t round = first_; round < first_ + count; ++round) draw_round(round, round + 1 == first_ + count);
    if (has_words)
      draw_tile_words(context_, pen_,
                      {whole.left, row_of(first_ + count - 1).to + 18 + part_gap, whole.right, whole.bottom + words});
  }

 private:
  const ArrayLane& lane_of(const Holding& holding) const { return lanes_[flow_.place_of(holding.array)]; }
  Columns columns_of(const ArrayLane& lane) const {
    return {left_ + lane.offset * pitch_, pitch_, std::ssize(lane.elements)};
  }
  Interval row_of(std::size_t round) const {
    const double top = top_ + row_pitch_ * real(static_cast<Count>(round - first_));
    return {top, top + height_};
  }

  /// Each array is moved so that its first values stand under what they were made of.
  void align_lanes() {
    std::set<std::size_t> aligned;
    for (const Round& round : flow_.rounds) {
      if (!aligned.insert(round.array).second || round.is_input) continue;
      std::vector<double> shifts;
      for (const FlowCell& cell : round.cells) {
        const Holding& holding = holdings_[cell.holding];
        std::vector<double> places;
        for (const HoldingId id : flow_.sources_of(holding.made_of)) {
          const Holding& source = holdings_[id];
          const std::optional<Count> place = lane_of(source).place_of(source.element);
          if (place && launch_.arrays[source.array].space != record::Space::constant)
            places.push_back(lane_of(source).offset + real(*place));
        }
        const std::optional<Count> own = lanes_[round.array].place_of(holding.element);
        if (own && !places.empty())
          shifts.push_back((std::ranges::min(places) + std::ranges::max(places)) / 2 - real(*own));
      }
      std::ranges::sort(shifts);
      if (!shifts.empty()) lanes_[round.array].offset = shifts[shifts.size() / 2];
    }
    double lowest = 0;
    for (const ArrayLane& lane : lanes_) lowest = std::min(lowest, lane.offset);
    for (ArrayLane& lane : lanes_) {
      lane.offset -= lowest;
      width_ = std::max(width_, lane.offset + real(std::ssize(lane.elements)));
    }
  }

  /// Returns the last round above this one that shows the holding's array.
  std::optional<std::size_t> round_with(const Holding& holding, std::size_t below) const {
    for (std::size_t round = below; round-- > first_;) {
      if (flow_.arrays[flow_.rounds[round].array].array == holding.array) return round;
    }
    return std::nullopt;
  }

  std::optional<Box> cell_box(const Holding& holding, std::size_t round) const {
    const std::optional<Count> place = lane_of(holding).place_of(holding.element);
    return place ? std::optional(columns_of(lane_of(holding)).box(*place, row_of(round))) : std::nullopt;
  }

  /// A round shows all its lines if they make a tree. Otherwise it shows those of the followed thread.
  void draw_edges(std::size_t round) {
    constexpr std::size_t most_tree_edges = 2;
    const std::vector<FlowCell>& cells = flow_.rounds[round].cells;
    const std::size_t stride = 1 + cells.size() / 600;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const Holding& holding = holdings_[cells[i].holding];
      const bool own = is_followed(context_.figure_data, holding) && round == current_;
      const std::optional<Box> to = cell_box(holding, round);
      if (!to || (!own && i % stride != 0)) continue;
      const std::vector<HoldingId> sources = flow_.sources_of(holding.made_of);
      for (const HoldingId id :
           own || sources.size() <= most_tree_edges || cells.size() <= 2 ? sources : std::vector<HoldingId>()) {
        const std::optional<std::size_t> above = round_with(holdings_[id], round);
        const std::optional<Box> from = above ? cell_box(holdings_[id], *above) : std::nullopt;
        if (!from || !above) continue;
        if (own) rings_.push_back(*from);
        // A line would cross the values of the rows between.
        if (*above + 1 != round) continue;
        const Stroke stroke = own ? Stroke{pen_.theme.ink, 2}
                                  : Stroke{pen_.theme.muted.faded(pitch_ < 8 ? 0.45 : 0.8), pitch_ < 8 ? 0.7 : 1.2};
        pen_.line({from->centre().x, from->bottom}, {to->centre().x, to->top}, stroke);
      }
    }
  }

  /// An index that the thread only looks up is part of no value, and gets a ring too.
  void ring_other_reads() {
    const Round& round = flow_.rounds[current_];
    for (const FlowRead& read : flow_.steps() == 1 ? flow_.trace.reads : std::vector<FlowRead>()) {
      const std::optional<std::size_t> above =
          read.by_followed && !round.is_input ? round_with(holdings_[read.holding], current_) : std::nullopt;
      const std::optional<Box> box = above ? cell_box(holdings_[read.holding], *above) : std::nullopt;
      if (box && std::ranges::count(rings_, *box) == 0) rings_.push_back(*box);
    }
  }

  void draw_round(std::size_t number, bool is_last) {
    const Round& round = flow_.rounds[number];
    const ArrayLane& lane = lanes_[round.array];
    const Array& array = launch_.arrays[flow_.arrays[round.array].array];
    const Columns columns = columns_of(lane);
    const Interval row = row_of(number);
    const Span name{array.name, number == current_ ? Font::mono_bold : Font::mono,
                    number > current_ ? pen_.theme.muted : pen_.theme.ink};
    name_row(pen_, {names_.left, row.from, names_.right, row.to}, name, text_size::heading);
    if (number > current_) return draw_empty_place(pen_, {columns.left, row.from, columns.right(), row.to});
    std::vector<CellCode> codes(columns.count, array.space == record::Space::shared ? cell::unwritten : inactive_cell);
    Spans texts(columns.count);
    PanelCells writers;
    for (std::size_t earlier = 0; earlier <= number; ++earlier) {
      if (flow_.rounds[earlier].array != round.array) continue;
      for (const FlowCell& cell : flow_.rounds[earlier].cleared) {
        const std::optional<Count> place = lane.place_of(holdings_[cell.holding].element);
        if (!place) continue;
        codes[*place] = cell.role == CellRole::ghost && earlier == number ? cell::filtered : inactive_cell;
        texts[*place] = {label_of_cell(context_, holdings_[cell.holding]), Font::mono, pen_.theme.muted};
      }
      for (const FlowCell& cell : flow_.rounds[earlier].cells) {
        const Holding& holding = holdings_[cell.holding];
        const std::optional<Count> place = lane.place_of(holding.element);
        if (!place) continue;
        const bool is_new = earlier == number;
        codes[*place] = is_new ? code_of_cell(flow_, cell) : inactive_cell;
        texts[*place] = {label_of_cell(context_, holding), Font::mono, is_new ? pen_.theme.ink : pen_.theme.muted};
        const Count thread = flow_.trace.thread - flow_.trace.thread % launch_.block_size() + holding.thread;
        if (number == current_ && is_new && holding.is_written())
          writers.cells.push_back({Item::Kind::thread, {thread, thread + 1}, columns.box(*place, row)});
      }
    }
    draw_cell_rows(pen_, columns, row, codes, pitch_ < 8 ? CellStyle::field : CellStyle::keys);
    write_in_cells(pen_, columns, row, texts, std::max(text_size::body, height_ * 0.5));
    const auto index = [&](Count column) { return std::to_string(lane.elements[column]); };
    if (number == first_ || (round.is_input && row_pitch_ - height_ > 22))
      number_columns(pen_, columns, row.from - 9, index);
    if (is_last && number != first_) number_columns(pen_, columns, row.to + 10, index);
    if (number != current_) return;
    add_cell_panel(context_.layout, {columns.left, row.from, columns.right(), row.to}, std::move(writers));
    for (const Box& ring : rings_)
      pen_.add(Rect{.box = ring.grown(pitch_ < 8 ? 0 : -1), .stroke = {pen_.theme.accent, 2}, .radius = 3});
  }

  ViewContext& context_;
  Pen& pen_;
  const Launch& launch_;
  const BlockFlow& flow_;
  const std::vector<Holding>& holdings_;
  std::size_t current_;
  std::vector<ArrayLane> lanes_;
  /// The followed thread reads these cells in the current round.
  std::vector<Box> rings_;
  /// The diagram is this many columns wide, and starts with this round.
  double width_ = 1;
  std::size_t first_ = 0;
  Box names_;
  double left_ = 0;
  double top_ = 0;
  double pitch_ = 0;
  double row_pitch_ = 0;
  double height_ = 0;
};

}  // namespace

void draw_round_diagram(ViewContext& context, Box box) { RoundDiagram(context).draw(box); }

double round_diagram_height(const FigureData& figure_data, double width) {
  const double rows = real(std::min<Count>(std::ssize(figure_data.analyses.flow->rounds), 14));
  return std::max(40 + rows * (rows > 8 ? 38 : 54), 2.05 * tile_words_height(width)) + tile_words_height(width);
}

}  // namespace gridscope
