#include "app/figure/views/mapping/flow_diagram.hpp"

#include <algorithm>
#include <set>

#include "app/analysis/key_threads.hpp"
#include "app/base/words.hpp"
#include "app/figure/focus.hpp"
#include "app/figure/parts/strip.hpp"
#include "app/figure/parts/thread_row.hpp"
#include "app/figure/views/mapping/shared_steps.hpp"

namespace gridscope {
namespace {

// These lengths are for the diagram's natural size.
constexpr double cell_height = 31;
constexpr double indices_height = 18;
constexpr double bar_height = 15;
constexpr double strip_gap = 8;
constexpr double threads_height = 92;
constexpr double arrows_height = 40;
constexpr double widest_cell = 70;
constexpr double smallest_unit = 0.72;
constexpr double largest_unit = 1.3;
/// With more arrows than this, no single arrow could be followed.
constexpr std::size_t most_faint_arrows = 150;

using Arrays = std::vector<const ShownArray*>;

/// Inputs lie above the threads, and outputs below them.
enum class Side : std::uint8_t { above, below };

struct Rows {
  Arrays inputs;
  Arrays shared;
  Arrays outputs;

  Rows(const FigureData& figure_data, const BlockMemory& memory) {
    for (const ShownArray* shown : figure_data.arrays_with(memory)) {
      const bool is_shared = figure_data.launch().arrays[shown->array].space == record::Space::shared;
      (is_shared ? shared : shown->is_input() ? inputs : outputs).push_back(shown);
    }
    // Only the nearest row on each side gets arrows.
    std::ranges::stable_partition(inputs, [](const ShownArray* shown) { return shown->block.has_value(); });
  }

  Count gaps() const { return (inputs.empty() ? 0 : 1) + (shared.empty() ? 0 : 1) + (outputs.empty() ? 0 : 1); }

  /// Returns the natural height. An array of more than `most_cells` places has a bar.
  double height(Count most_cells, Count steps) const {
    double total = threads_height + arrows_height * real(gaps()) + (shared.empty() ? 0 : steps_height(steps));
    for (const Arrays* side : {&inputs, &outputs}) {
      for (const ShownArray* shown : *side)
        total += cell_height + indices_height + (shown->places > most_cells ? bar_height : 0) +
                 (shown == side->front() ? 0 : strip_gap);
    }
    return total;
  }
};

class Flow {
 public:
  Flow(ViewContext& context, const Box& box)
      : context_(context),
        figure_data_(context.figure_data),
        box_(box),
        focus_(focus_on(figure_data_, context.view.selected)),
        memory_(figure_data_.memory_of(block_in_view(figure_data_, context.view))),
        rows_(figure_data_, *memory_),
        area_{box.left + std::max(context.row_label_width, 64.0), box.top, box.right - 2, box.bottom} {}

  void draw() && {
    context_.layout.wanted_blocks.push_back(memory_->block);
    const Count steps = fit();
    Box rest = area_;
    std::vector<Box> input_boxes;
    for (const ShownArray* shown : rows_.inputs) input_boxes.push_back(cut_strip(rest, *shown, rows_.inputs));
    if (!rows_.inputs.empty()) rest.top += gap_;
    Box row = rest.cut_top(threads_height * unit_);
    row.left = box_.left;
    threads_ = draw_thread_row(context_, row, area_.left - box_.left, focus_.thread, type_size() / text_size::label);
    panel_cells_.cells = threads_.threads;
    note_touches();

    for (std::size_t i = 0; i < input_boxes.size(); ++i) {
      const Strip strip = draw_array(*rows_.inputs[i], input_boxes[i], Side::above);
      if (i + 1 == input_boxes.size()) link_threads(strip, Side::above);
    }
    std::optional<SharedSteps> shared;
    if (!rows_.shared.empty()) {
      rest.top += gap_;
      shared.emplace(context_, *memory_, shared_strips(), rest.cut_top(steps_height(steps) * unit_), box_.left, steps,
                     type_size());
      shared->draw(threads_, panel_cells_);
    }
    rest.top += gap_;
    for (const ShownArray* shown : rows_.outputs) {
      const bool first = shown == rows_.outputs.front();
      const Strip strip = draw_array(*shown, cut_strip(rest, *shown, rows_.outputs), Side::below);
      if (first) shared ? shared->link_to(strip, panel_cells_) : link_threads(strip, Side::below);
    }
    note_left_out(context_.pen, area_, left_out_);
    draw_faint_arrows();
    add_cell_panel(context_.layout, box_, std::move(panel_cells_));
  }

 private:
  double type_size() const {
    return std::max(text_size::label * std::clamp(unit_, 0.88, 1.15), context_.pen.smallest_text);
  }

  /// A cell must be wide enough for an index, and for a value of a few digits.
  Count most_cells(Count places) const {
    const double width = std::max(context_.pen.mono_width(std::to_string(places).size(), text_size::label) + 6, 36.0);
    const auto roomy = static_cast<Count>(area_.width() / width);
    return std::max<Count>(real(places) * 27 <= area_.width() && places < 100 ? places : roomy, 3);
  }

  /// Sets the scale, and leaves out what would not fit even at the smallest. Returns how many steps there is room for.
  Count fit() {
    Count steps = std::max<Count>(std::ssize(memory_->steps), 1);
    const Count bar_from = std::max<Count>(static_cast<Count>(area_.width() / 27), 3);
    const auto overflows = [&] {
      return rows_.height(bar_from, steps) * smallest_unit > box_.height() - (left_out_ > 0 ? left_out_height : 0);
    };
    while (steps > 2 && overflows()) --steps;
    for (; overflows() && rows_.inputs.size() + rows_.outputs.size() > 1; ++left_out_) {
      rows_.inputs.size() >= rows_.outputs.size() ? void(rows_.inputs.erase(rows_.inputs.begin()))
                                                  : rows_.outputs.pop_back();
    }
    const double natural = rows_.height(bar_from, steps);
    const double room = box_.height() - (left_out_ > 0 ? left_out_height : 0);
    unit_ = std::min(room / natural, largest_unit);
    gap_ = arrows_height * unit_ + std::min((room - natural * unit_) / real(std::max<Count>(rows_.gaps(), 1)), 70.0);
    return steps;
  }

  bool has_bar(const ShownArray& shown) const { return shown.places > most_cells(shown.places); }

  Box cut_strip(Box& rest, const ShownArray& shown, const Arrays& side) const {
    if (&shown != side.front()) rest.top += strip_gap * unit_;
    return rest.cut_top((cell_height + indices_height + (has_bar(shown) ? bar_height : 0)) * unit_);
  }

  /// Collects what the threads in view touch, starting with the threads nearest to the focus.
  void note_touches() {
    std::vector<Count> threads;
    for (const PanelCell& panel_cell : threads_.threads) {
      if (panel_cell.single()) threads.push_back(panel_cell.numbers.begin);
    }
    std::ranges::stable_sort(threads, {}, [&](Count thread) { return std::abs(thread - focus_.thread.value_or(0)); });
    for (const Count thread : threads) {
      if (const std::optional<ThreadDetail> detail = figure_data_.trace.detail_of(thread))
        touches_.emplace_back(thread, figure_data_.trace.touches(*detail));
    }
  }

  std::vector<Count> wanted_in(const ShownArray& shown, Count cells) const {
    const Array& array = figure_data_.launch().arrays[shown.array];
    std::vector<Count> wanted;
    if (const std::optional<Location> own =
            context_.view.selected ? figure_data_.location_of(*context_.view.selected) : std::nullopt;
        own && own->array == shown.array) {
      wanted.push_back(own->element);
    }
    for (const auto& [thread, touches] : touches_) {
      if (context_.view.question == Question::element ||
          (shown.block && figure_data_.launch().block_of(thread) != shown.block))
        continue;
      std::vector<Count> own;
      for (const Touch& touch : touches) {
        if (touch.array == shown.array && std::ssize(own) < 4 * cells && std::ranges::count(own, touch.element) == 0)
          own.push_back(touch.element);
      }
      own.resize(std::min<Count>(std::ssize(own), thread == focus_.thread ? cells * 2 / 5 : 4));
      wanted.insert(wanted.end(), own.begin(), own.end());
      // The ends and the changes from one kind of element to another come next after the thread in focus.
      if (thread == touches_.front().first)
        std::ranges::copy(key_elements(array, figure_data_.report.counts.arrays[shown.array]),
                          std::back_inserter(wanted));
    }
    wanted.insert(wanted.end(), {0, array.elements() - 1, array.elements(), shown.places - 1});
    return wanted;
  }

  Strip strip_of(const ShownArray& shown, const Box& room, Count cells) const {
    Strip strip{&shown, fold_elements(wanted_in(shown, cells), shown.places, cells)};
    strip.box = Box::around(room.centre(), std::min(room.width(), widest_cell * unit_ * real(std::ssize(strip.bins))),
                            room.height());
    return strip;
  }

  /// The shared arrays lie side by side, and each gets its share of the cells.
  std::vector<Strip> shared_strips() const {
    constexpr double gap = 18;
    const double count = real(std::ssize(rows_.shared));
    const double width = (area_.width() - gap * (count - 1)) / count;
    std::vector<Strip> strips;
    Box rest = area_;
    for (const ShownArray* shown : rows_.shared) {
      strips.push_back(strip_of(*shown, rest.cut_left(width),
                                std::max<Count>(most_cells(shown->places) / std::ssize(rows_.shared), 3)));
      rest.left += gap;
    }
    // A single short strip goes under its own block.
    const auto own = std::ranges::find(threads_.threads, memory_->block, [&](const PanelCell& panel_cell) {
      return figure_data_.launch().block_of(panel_cell.numbers.begin);
    });
    if (strips.size() == 1 && own != threads_.threads.end() && figure_data_.launch().blocks() > 1) {
      Box& box = strips.front().box;
      const double left = std::max(std::min(own->box.left, area_.right - box.width()), area_.left);
      box = {left, box.top, left + box.width(), box.bottom};
    }
    return strips;
  }

  /// The cells are on the side towards the threads. The indices and the bar are on the other side.
  Strip draw_array(const ShownArray& shown, Box room, Side side) {
    const auto cut = [&](double height) {
      return side == Side::above ? room.cut_bottom(height * unit_) : room.cut_top(height * unit_);
    };
    const Array& array = figure_data_.launch().arrays[shown.array];
    Strip strip = strip_of(shown, cut(cell_height), most_cells(shown.places));
    draw_strip(context_, strip, type_size(), panel_cells_);
    draw_indices(context_, strip, cut(indices_height).centre().y, type_size() * 0.94);
    const double right = std::min(strip.box.left, threads_.box.left) - name_gap;
    const std::string role(shown.block ? "constant" : shown.role());
    name_row(context_.pen, {box_.left, strip.box.top - 3, right, strip.box.bottom + 3}, array.name,
             {role, "in and out", "in, out"}, type_size());
    if (!has_bar(shown)) return strip;
    const Box bar = Box::around(cut(bar_height).centre(), area_.width(), 8 * unit_);
    draw_bar(context_, shown, bar, panel_cells_);
    const std::vector<std::string> sizes = {"all " + grouped(array.elements()), "all"};
    const double size = std::max(type_size() * 0.88, context_.pen.smallest_text);
    context_.pen.text({context_.pen.first_fitting(sizes, Font::sans, size, area_.left - box_.left - name_gap),
                       Font::sans, context_.pen.theme.muted},
                      {area_.left - name_gap, bar.centre().y}, size, Align::right);
    return strip;
  }

  void link_threads(const Strip& strip, Side side) {
    const bool above = side == Side::above;
    for (const auto& [thread, touches] : touches_) {
      const double x = std::ranges::find(threads_.threads, thread,
                                         [](const PanelCell& panel_cell) { return panel_cell.numbers.begin; })
                           ->box.centre()
                           .x;
      std::set<std::size_t> reached;
      for (const Touch& touch : touches) {
        const std::optional<std::size_t> index =
            touch.array == strip.shown->array ? strip.index_of(touch.element) : std::nullopt;
        if (!index || touch.writes() == above || (!strip.is_single(*index) && thread != focus_.thread) ||
            !reached.insert(*index).second)
          continue;
        const double cell = strip.cell(*index).centre().x;
        const Point at_cell{cell, above ? strip.box.bottom + 2 : strip.box.top - 2};
        const Point at_thread{x, above ? threads_.box.top - 2 : threads_.box.bottom + 2};
        panel_cells_.links.push_back({.thread = thread,
                                      .element = figure_data_.item_of(thread, touch),
                                      .from = above ? at_cell : at_thread,
                                      .to = above ? at_thread : at_cell,
                                      .reads = above});
      }
    }
  }

  void draw_faint_arrows() {
    if (!context_.view.shows(Stage::arrows)) return panel_cells_.links.clear();
    const bool few = panel_cells_.links.size() <= most_faint_arrows / 3;
    for (const Link& link : panel_cells_.links) {
      if (link.from == link.to || (panel_cells_.links.size() > most_faint_arrows && !link.result)) continue;
      const Swatch& hue =
          context_.pen.theme.hues[hue_of_block(figure_data_.launch(), figure_data_.launch().block_of(link.thread))];
      context_.pen.arrow({link.from, link.to}, {hue.strong.faded(few ? 0.6 : 0.36), 1}, 5.5);
    }
  }

  ViewContext& context_;
  const FigureData& figure_data_;
  Box box_;
  Focus focus_;
  std::shared_ptr<const BlockMemory> memory_;
  Rows rows_;
  /// This is the box without the names of its rows.
  Box area_;
  /// The heights are this many times their natural size.
  double unit_ = 1;
  /// The arrows run in this gap between rows.
  double gap_ = arrows_height;
  Count left_out_ = 0;
  ThreadRow threads_;
  std::vector<std::pair<Count, std::vector<Touch>>> touches_;
  PanelCells panel_cells_;
};

}  // namespace

void draw_flow_diagram(ViewContext& context, const Box& box) { Flow(context, box).draw(); }

double flow_height(const FigureData& figure_data) {
  constexpr Count most_steps = 11;
  const std::shared_ptr<const BlockMemory> memory =
      figure_data.memory_of(figure_data.launch().block_of(figure_data.report.example));
  return Rows(figure_data, *memory).height(0, std::clamp<Count>(std::ssize(memory->steps), 1, most_steps));
}

}  // namespace gridscope
