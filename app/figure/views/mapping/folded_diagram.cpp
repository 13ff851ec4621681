#include "app/figure/views/mapping/folded_diagram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/analysis/key_threads.hpp"
#include "app/figure/focus.hpp"
#include "app/figure/parts/fold.hpp"
#include "app/figure/parts/strip.hpp"
#include "app/figure/parts/thread_row.hpp"

namespace gridscope {
namespace {

// These lengths are for the diagram's natural size.
constexpr double height_with_one_array = 290;
constexpr double table_top = 198;
constexpr double main_row_height = 40;
constexpr double other_row_height = 29;
constexpr double most_scale = 1.6;
constexpr std::size_t most_arrows_per_thread = 3;

double natural_height(Count arrays) {
  return height_with_one_array + other_row_height * real(std::max<Count>(arrays - 1, 0));
}

class Diagram {
 public:
  Diagram(ViewContext& context, const Box& box)
      : context_(context),
        pen_(context.pen),
        theme_(context.pen.theme),
        figure_data_(context.figure_data),
        box_(box),
        area_{box.left + context.row_label_width, box.top, box.right - 2, box.bottom},
        arrays_(figure_data_.arrays_with({})) {
    // In a low box, as in a comparison, there is room only for the main array.
    if (box.height() < 0.78 * natural_height(std::ssize(arrays_)))
      std::erase_if(arrays_, [](const ShownArray* shown) { return !shown->item_name.empty(); });
    unit_ = box.height() / natural_height(std::ssize(arrays_));
    for (const ShownArray* shown : arrays_) places_ = std::max(places_, shown->places);
  }

  void draw() && {
    const Focus focus = focus_on(figure_data_, context_.view.selected);
    row_ = draw_thread_row(context_, {box_.left, box_.top, box_.right, box_.top + thread_row_height * unit_},
                           context_.row_label_width, focus.thread, most_scale);
    PanelCells panel_cells{row_.threads};
    if (!arrays_.empty()) draw_table(focus, panel_cells);
    if (context_.view.shows(Stage::check)) draw_stops();
    add_cell_panel(context_.layout, box_, std::move(panel_cells));
  }

 private:
  double type_size() const { return text_size::label * row_.scale; }

  std::vector<Touch> arrows_from(const PanelCell& thread) const {
    const std::optional<ThreadDetail> detail =
        thread.single() ? figure_data_.trace.detail_of(thread.numbers.begin) : std::nullopt;
    if (!detail) return {};
    std::vector<Touch> targets = figure_data_.targets_of(thread.numbers.begin);
    if (targets.empty()) targets = figure_data_.trace.touches(*detail);
    std::erase_if(targets, [&](const Touch& touch) { return touch.element < 0 || touch.element >= places_; });
    if (targets.size() > most_arrows_per_thread)
      targets.erase(targets.begin() + most_arrows_per_thread - 1, targets.end() - 1);
    return targets;
  }

  /// Returns the table's columns: the elements, then the places past the end.
  std::vector<Range> fold_columns(const Focus& focus) const {
    const std::size_t main = figure_data_.main_shown()->array;
    const std::vector<Count> keys = key_elements(*figure_data_.main_array(), figure_data_.report.counts.arrays[main]);
    std::set<Count> shown(keys.begin(), keys.end());
    if (focus.element) shown.insert(focus.element->number);
    for (const PanelCell& thread : row_.threads) {
      if (context_.view.question == Question::element) break;
      for (const Touch& touch : arrows_from(thread)) shown.insert(touch.element);
    }
    for (Count element = 0; places_ <= 16 && element < places_; ++element) shown.insert(element);
    for (const ShownArray* array : arrays_) shown.insert(figure_data_.launch().arrays[array->array].elements());
    return folded(shown, 0, places_);
  }

  /// Draws a row for each array, in columns that the arrows point to.
  void draw_table(const Focus& focus, PanelCells& panel_cells) {
    Strip strip{.bins = fold_columns(focus)};
    // The table reaches under the last thread that has an element, so that arrows stay short.
    double reach = row_.box.left;
    for (const PanelCell& thread : row_.threads) reach = arrows_from(thread).empty() ? reach : thread.box.right;
    const double cells = real(std::max<Count>(std::ssize(strip.bins), 1));
    const double start = row_.threads.front().box.left;
    const double width = std::min(std::max((reach - start) / cells, row_.cell_width), area_.width() / cells);
    const double left = std::min(start, area_.right - width * cells);
    const double top = box_.top + table_top * unit_;
    strip.box = {left, top, left + width * real(std::ssize(strip.bins)), top};
    for (const ShownArray* shown : arrays_) {
      strip.shown = shown;
      strip.box.top = strip.box.bottom + (shown == arrays_.front() ? 0 : 3 * unit_);
      strip.box.bottom += (shown->item_name.empty() ? main_row_height : other_row_height) * unit_;
      draw_strip(context_, strip, type_size(), panel_cells);
      const Box label{box_.left, strip.box.centre().y, std::min(left, row_.box.left) - name_gap, strip.box.centre().y};
      const bool says_role = arrays_.size() > 1 && context_.view.shows(Stage::arrows);
      name_row(pen_, label, figure_data_.launch().arrays[shown->array].name,
               {says_role ? std::string(shown->role()) : ""}, std::max(text_size::label, type_size()));
    }
    strip.shown = figure_data_.main_shown();
    strip.box.top = top;
    draw_indices(context_, strip, strip.box.bottom + 14 * unit_, type_size());
    mark_end(strip);
    if (context_.view.shows(Stage::arrows)) draw_arrows(strip);
  }

  void mark_end(const Strip& table) {
    const Count elements = figure_data_.main_array()->elements();
    const Span label{
        fmt::format("{} = {}", elements == figure_data_.launch().data.size.volume() ? "n" : "size", elements),
        Font::mono_bold, theme_.ink};
    const std::optional<std::size_t> last = table.index_of(elements - 1);
    const double x = last ? table.cell(*last).right : table.box.left;
    const double y = table.box.bottom + 37 * unit_;
    const double width = pen_.width(label, type_size());
    if (x + 12 + width <= area_.right && places_ == elements)
      return pen_.text(label, {x + 12, table.box.centre().y}, type_size());
    pen_.line({x, table.box.top - 6}, {x, y + 7}, {theme_.ink, 1.5});
    pen_.text(label, {std::max(x - 7, box_.left + width), y}, type_size(), Align::right);
  }

  void draw_arrows(const Strip& table) {
    for (const PanelCell& thread : row_.threads) {
      for (const Touch& touch : arrows_from(thread)) {
        const Box target = table.cell(table.index_of(touch.element).value_or(0));
        const Stroke stroke{touch.performed ? theme_.muted : theme_.illegal.strong, 1.2, !touch.performed};
        pen_.arrow({{thread.box.centre().x, row_.box.bottom + 2}, {target.centre().x, target.top - 2}}, stroke,
                   7 * row_.scale);
      }
    }
  }

  /// A filtered thread's arrow ends at a bar, above the reason.
  void draw_stops() {
    const double y = row_.box.bottom + 30 * unit_;
    const Stroke stroke{theme_.filtered.strong, 1.8};
    std::optional<Interval> extent;
    for (const PanelCell& thread : row_.threads) {
      if (!thread.single() || !is_filtered(figure_data_.trace.flags_of(thread.numbers.begin))) continue;
      const double x = thread.box.centre().x;
      pen_.line({x, row_.box.bottom + 2}, {x, y}, stroke);
      pen_.line({x - 8 * row_.scale, y}, {x + 8 * row_.scale, y}, stroke);
      extent = {extent ? extent->from : x, x};
    }
    const std::optional<Filter> filter = sole_filter(figure_data_.trace);
    if (!extent || !filter) return;
    const Span reason{fmt::format("{} is {}", condition_name(figure_data_.trace.program->conditions[filter->condition]),
                                  filter->result),
                      Font::sans_bold, theme_.filtered.strong};
    const double size = pen_.size_to_fit({reason}, type_size() * 1.08, area_.width());
    const double half = pen_.width(reason, size) / 2;
    const double x = std::min(std::max(extent->middle(), extent->from + half - 12), area_.right - half);
    pen_.add(Rect{.box = Box::around({x, y + 18 * unit_}, 2 * half + 6, size * 1.3), .fill = theme_.paper.faded(0.85)});
    pen_.text(reason, {x, y + 18 * unit_}, size, Align::centre);
  }

  ViewContext& context_;
  Pen& pen_;
  const Theme& theme_;
  const FigureData& figure_data_;
  Box box_;
  /// This is the box without the names of its rows.
  Box area_;
  std::vector<const ShownArray*> arrays_;
  /// The longest array has this many places.
  Count places_ = 0;
  /// The heights are this many times their natural size.
  double unit_ = 1;
  ThreadRow row_;
};

}  // namespace

void draw_folded_diagram(ViewContext& context, const Box& box) { Diagram(context, box).draw(); }

}  // namespace gridscope
