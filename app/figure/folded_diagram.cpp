#include "app/figure/folded_diagram.hpp"

#include "app/analysis/landmarks.hpp"
#include "app/base/words.hpp"
#include "app/figure/fold.hpp"
#include "app/figure/plane_labels.hpp"
#include "app/figure/stages.hpp"

namespace gridscope {
namespace {

// At the diagram's natural size.
constexpr double natural_height = 290;
constexpr double index_size = 13;
constexpr double largest_scale = 1.6;
constexpr std::size_t most_arrows_per_thread = 3;

/// One cell of the diagram: a thread or an element, or a run of them.
struct Slot {
  Item::Kind kind;
  Bin numbers;
  Box box;
  bool single() const { return numbers.end - numbers.begin == 1; }
};

class DiagramPanel final : public Panel {
 public:
  DiagramPanel(const Box& area, std::vector<Slot> slots) : Panel(area), slots_(std::move(slots)) {}

  std::optional<Item> pick(const Point& at) const override {
    const auto slot =
        std::ranges::find_if(slots_, [&](const Slot& each) { return each.single() && each.box.contains(at); });
    return slot == slots_.end() ? std::nullopt : std::optional(Item{slot->kind, slot->numbers.begin});
  }

  std::vector<Point> outline(const Item& item) const override {
    for (const Slot& slot : slots_) {
      if (slot.kind != item.kind || item.number < slot.numbers.begin || item.number >= slot.numbers.end) continue;
      const std::array<Point, 4> corners = slot.box.corners();
      return {corners.begin(), corners.end()};
    }
    return {};
  }

 private:
  std::vector<Slot> slots_;
};

class Diagram {
 public:
  Diagram(Sheet& sheet, const Box& box)
      : sheet_(sheet),
        pen_(sheet.pen),
        theme_(sheet.pen.theme),
        picture_(sheet.picture),
        launch_(picture_.launch()),
        box_(box),
        area_(box) {
    area_.left += sheet.row_label_width;
    area_.right -= 2;
  }

  void draw() && {
    const Focus focus = focus_on(picture_, sheet_.view.selected);
    if (focus.thread) sheet_.layout.wanted_blocks.push_back(launch_.block_of(*focus.thread));
    FoldMeasures measures = natural_measures();
    const bool gives_away = sheet_.view.question == Question::filtered;
    measures.with_landmarks = !gives_away;
    measures.smallest_scale = std::max(measures.smallest_scale, pen_.smallest_text / index_size + 0.001);
    const std::vector<FoldedBlock> blocks =
        fold_threads(picture_, gives_away ? std::nullopt : focus.thread, measures, area_.width());
    place_rows(measures, blocks);
    double x = area_.left;
    for (const FoldedBlock& block : blocks) {
      const Box frame{x, box_.top + 2, x + measures.width_of(block), block_bottom_};
      block.threads.empty() ? draw_folded_blocks(block.blocks, frame) : draw_block(block, frame, measures.cell);
      x = frame.right + measures.gap;
    }
    const std::string suffix = launch_.block.rank == 1 ? ".x" : "";
    if (shows(Stage::threads)) label_row("threadIdx" + suffix, {area_.left, threads_row_.middle()});
    if (launch_.global_index && shows(Stage::indices))
      label_row(picture_.trace.program->variables[*launch_.global_index].name, {area_.left, index_row_});
    const std::vector<Slot> threads = slots_;
    if (const Array* array = picture_.main_array()) draw_array(*array, threads, focus, measures.cell);
    if (shows(Stage::check)) draw_stops(threads);
    sheet_.layout.panels.push_back(std::make_unique<DiagramPanel>(box_, std::move(slots_)));
  }

 private:
  std::vector<std::string> block_titles(Count block) const {
    const std::string index = position_text(launch_.grid.size.position(block), launch_.grid.rank);
    return {fmt::format("blockIdx{} = {}", launch_.grid.rank == 1 ? ".x" : "", index), "block " + index, index};
  }

  FoldMeasures natural_measures() const {
    const std::size_t digits = std::to_string(std::max(launch_.threads(), launch_.data.size.volume()) - 1).size();
    const std::size_t own = compact(launch_.thread_idx(launch_.threads() - 1), launch_.block.rank).size();
    if (!sheet_.interactive) {
      // On a page the type may not shrink, so the spacing is as tight as it can be.
      return {pen_.mono_width(std::max({digits, own, std::size_t{3}}), index_size) + 6.5, 4, 6, 40,
              pen_.mono_width(block_titles(launch_.blocks() - 1).back().size(), index_size) + 20};
    }
    return {.cell = std::max(38.0, pen_.mono_width(std::max(digits, own + 1), index_size) + 8),
            .padding = 8,
            .gap = 12,
            .folded_blocks = 46,
            .narrowest_block = pen_.mono_width(block_titles(launch_.blocks() - 1).back().size(), index_size) + 20};
  }

  /// Rows depend on the box alone, so they stay put while a slider moves; only widths and type follow the launch.
  void place_rows(FoldMeasures& measures, const std::vector<FoldedBlock>& blocks) {
    const double unit = box_.height() / natural_height;
    threads_row_ = {box_.top + 38 * unit, box_.top + 76 * unit};
    index_row_ = box_.top + 95 * unit;
    block_bottom_ = box_.top + 113 * unit;
    array_row_ = {box_.top + 198 * unit, box_.top + 238 * unit};
    unit_ = unit;
    const double stretch = std::min(area_.width() / measures.width_of(blocks), 3.6 * unit);
    scale_ = std::min({stretch, std::max(unit * 1.1, measures.smallest_scale * 1.1), largest_scale});
    for (double* length :
         {&measures.cell, &measures.padding, &measures.gap, &measures.folded_blocks, &measures.narrowest_block}) {
      *length *= stretch;
    }
    area_.left += (area_.width() - measures.width_of(blocks)) / 2;
    // One wording for all titles: the longest that fits the narrowest block.
    for (const FoldedBlock& block : blocks) {
      const std::vector<std::string> titles = block_titles(block.blocks.begin);
      const double room = measures.width_of(block) - 18 * scale_;
      while (!block.threads.empty() && title_form_ + 1 < titles.size() &&
             pen_.mono_width(titles[title_form_].size(), std::min(type_size(), index_size)) > room) {
        ++title_form_;
      }
      if (!block.threads.empty()) title_room_ = std::min(title_room_, room);
    }
  }

  bool shows(Stage stage) const { return sheet_.view.shows(stage); }
  double type_size() const { return index_size * scale_; }

  /// `start` is where the row does.
  void label_row(const std::string& text, const Point& start) {
    const Span span = pen_.label(text);
    pen_.text(span, {start.x - 12, start.y},
              pen_.size_to_fit({span}, std::max(index_size, type_size()), start.x - box_.left - 12), Align::right);
  }

  void write_in(const Box& cell, Span span, double size) {
    const double fitted = pen_.size_to_fit({span}, size, cell.width() - 4);
    pen_.text(std::move(span), cell.centre(), fitted, Align::centre);
  }

  CellCode code_of_threads(const Bin& threads, int hue) const {
    const auto flags = picture_.trace.summary->threads.span();
    CellCode code = 0;
    for (auto at = flags.begin() + threads.begin, end = flags.begin() + threads.end; at != end;) {
      code |= code_of_thread(*at, hue);
      at = std::find_if(at, end, [same = *at](record::ThreadFlags each) { return each != same; });
    }
    return staged(code, Item::Kind::thread, sheet_.view);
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
    for (const Bin& threads : block.threads) {
      const Slot& slot =
          slots_.emplace_back(Item::Kind::thread, threads, Box{x, threads_row_.from, x + cell_width, threads_row_.to});
      x += cell_width;
      if (!shows(Stage::threads)) continue;
      const CellCode code = code_of_threads(threads, hue);
      pen_.single_cell(slot.box, code, CellStyle::keys);
      const std::string own = slot.single() ? compact(launch_.thread_idx(threads.begin), launch_.block.rank) : "…";
      write_in(slot.box, {own, Font::mono, theme_.ink}, type_size() * 1.06);
      if (slot.single() && shows(Stage::indices)) {
        const Colour colour = (code & (cell::illegal | cell::stray)) != 0 ? theme_.illegal.strong
                              : (code & cell::filtered) != 0              ? theme_.filtered.strong
                                                                          : theme_.muted;
        write_in(Box::around({slot.box.centre().x, index_row_}, cell_width, 1),
                 {global_index_text(picture_, threads.begin), Font::mono, colour}, type_size());
      }
    }
  }

  void draw_folded_blocks(const Bin& blocks, const Box& frame) {
    const Bin threads{blocks.begin * launch_.block_size(), blocks.end * launch_.block_size()};
    const Box cell{frame.left + 4, threads_row_.from, frame.right - 4, threads_row_.to};
    slots_.emplace_back(Item::Kind::thread, threads, cell);
    if (!shows(Stage::blocks)) return;
    const Count count = blocks.end - blocks.begin;
    const CellCode code = code_of_threads(threads, hue_of_block(launch_, blocks.begin));
    pen_.single_cell(cell, (code & cell::any_hue) != 0 && count > 1 ? code | cell::any_hue : code, CellStyle::keys);
    write_in(cell, {"…", Font::mono, theme_.ink}, type_size() * 1.06);
    const Box wide = frame.grown(4 * scale_);
    const auto caption = [&](const std::string& text, double y) {
      write_in(Box::around({wide.centre().x, y}, wide.width(), 1), {text, Font::sans, theme_.muted},
               std::max(type_size() * 0.9, index_size * 0.9));
    };
    caption(grouped(count), index_row_ - 4 * unit_);
    caption(std::string(agreeing(count, "block", "blocks")), index_row_ + 9 * unit_);
  }

  std::vector<Touch> arrows_from(const Slot& thread) const {
    std::vector<Touch> targets = thread.single() ? picture_.targets_of(thread.numbers.begin) : std::vector<Touch>();
    std::erase_if(targets, [&](const Touch& touch) {
      return touch.element < 0 || touch.element >= picture_.planes->data.tiling.count;
    });
    if (targets.size() > most_arrows_per_thread)
      targets.erase(targets.begin() + most_arrows_per_thread - 1, targets.end() - 1);
    return targets;
  }

  /// The array's cells, then those past its end.
  std::vector<Bin> fold_array(const Array& array, const std::vector<Slot>& threads, const Focus& focus) const {
    const std::vector<Count> landmarks = landmark_elements(array, picture_.report.counts.arrays[main_index()]);
    std::set<Count> shown(landmarks.begin(), landmarks.end());
    if (focus.untouched_element) shown.insert(*focus.untouched_element);
    for (const Slot& thread : threads) {
      if (sheet_.view.question == Question::element) break;
      for (const Touch& touch : arrows_from(thread)) shown.insert(touch.element);
    }
    const Count places = picture_.planes->data.tiling.count;
    for (Count element = 0; places <= 16 && element < places; ++element) shown.insert(element);
    shown.insert(array.elements());
    return folded(shown, 0, places);
  }

  std::size_t main_index() const { return picture_.report.counts.main_array.value_or(0); }

  void draw_array(const Array& array, const std::vector<Slot>& threads, const Focus& focus, double thread_width) {
    const std::vector<Bin> bins = fold_array(array, threads, focus);
    const Span end_label{
        fmt::format("{} = {}", array.elements() == launch_.data.size.volume() ? "n" : "size", array.elements()),
        Font::mono_bold, theme_.ink};
    // The array reaches under the last thread that has an element, so that arrows stay short.
    double reach = area_.left;
    for (const Slot& thread : threads) reach = arrows_from(thread).empty() ? reach : thread.box.right;
    const double cells = real(std::max<Count>(std::ssize(bins), 1));
    const double widest = (area_.right - box_.left - sheet_.row_label_width) / cells;
    const double width = std::min(std::max((reach - threads.front().box.left) / cells, thread_width), widest);
    const double left = std::min(threads.front().box.left, area_.right - width * cells);

    Cells strip{.rows = {array_row_}, .style = CellStyle::joined};
    Box whole{left, array_row_.from, left, array_row_.to};
    std::vector<Slot> elements;
    for (const Bin& bin : bins) {
      const double x = left + width * real(std::ssize(elements));
      elements.emplace_back(Item::Kind::element, bin, Box{x, array_row_.from, x + width, array_row_.to});
      strip.columns.push_back({x, x + width});
      strip.codes.push_back(combined(picture_.planes->data.codes.span().subspan(bin.begin, bin.end - bin.begin)));
      if (bin.begin < array.elements()) whole.right = x + width;
    }
    strip.codes = staged(std::move(strip.codes), Item::Kind::element, sheet_.view);
    pen_.add(std::move(strip));
    pen_.add(Rect{.box = whole, .stroke = {theme_.ink, 1.5}});
    label_row(array.name, {std::min(left, area_.left), array_row_.middle()});
    label_elements(array, elements);

    const double end_y = array_row_.to + 37 * unit_;
    const double end_width = pen_.width(end_label, type_size());
    if (whole.right + 12 + end_width <= area_.right && picture_.planes->data.tiling.count == array.elements()) {
      pen_.text(end_label, {whole.right + 12, array_row_.middle()}, type_size());
    } else {
      pen_.line({whole.right, array_row_.from - 6}, {whole.right, end_y + 7}, {theme_.ink, 1.5});
      pen_.text(end_label, {std::max(whole.right - 7, box_.left + end_width), end_y}, type_size(), Align::right);
    }
    if (shows(Stage::arrows)) draw_arrows(threads, elements);
    slots_.insert(slots_.end(), elements.begin(), elements.end());
  }

  void label_elements(const Array& array, const std::vector<Slot>& elements) {
    for (const Slot& slot : elements) {
      const Count element = slot.numbers.begin;
      if (element >= array.elements() && !shows(Stage::arrows)) break;
      if (!slot.single()) {
        write_in(slot.box, pen_.label("…"), type_size());
        continue;
      }
      const bool inside = element < array.elements();
      write_in(Box::around({slot.box.centre().x, array_row_.to + 14 * unit_}, slot.box.width(), 1),
               {std::to_string(element), Font::mono, inside ? theme_.muted : theme_.illegal.strong}, type_size());
      if (!inside || !shows(Stage::arrows) || !record::was_written(picture_.trace.mark_of(main_index(), element)))
        continue;
      const Span value{value_text(picture_.trace.final_bits(main_index(), element), array.element.number), Font::sans,
                       theme_.ink};
      if (pen_.width(value, type_size()) <= slot.box.width() - 6) write_in(slot.box, value, type_size());
    }
  }

  void draw_arrows(const std::vector<Slot>& threads, const std::vector<Slot>& elements) {
    for (const Slot& thread : threads) {
      for (const Touch& touch : arrows_from(thread)) {
        const auto target =
            std::ranges::find(elements, touch.element, [](const Slot& slot) { return slot.numbers.begin; });
        const Stroke stroke{touch.performed ? theme_.muted : theme_.illegal.strong, 1.2, !touch.performed};
        pen_.arrow({{thread.box.centre().x, block_bottom_ + 2}, {target->box.centre().x, array_row_.from - 2}}, stroke,
                   7 * scale_);
      }
    }
  }

  /// A filtered thread's arrow ends at a bar, above the reason.
  void draw_stops(const std::vector<Slot>& threads) {
    const double y = block_bottom_ + 30 * unit_;
    const Stroke stroke{theme_.filtered.strong, 1.8};
    std::optional<Interval> extent;
    for (const Slot& thread : threads) {
      if (!thread.single() || !is_filtered(picture_.trace.flags_of(thread.numbers.begin))) continue;
      const double x = thread.box.centre().x;
      pen_.line({x, block_bottom_ + 2}, {x, y}, stroke);
      pen_.line({x - 8 * scale_, y}, {x + 8 * scale_, y}, stroke);
      extent = {extent ? extent->from : x, x};
    }
    const std::optional<Filter> filter = sole_filter(picture_.trace);
    if (!extent || !filter) return;
    const Span reason{
        fmt::format("{} is {}", condition_name(picture_.trace.program->conditions[filter->condition]), filter->result),
        Font::sans_bold, theme_.filtered.strong};
    const double size = pen_.size_to_fit({reason}, type_size() * 1.08, area_.width());
    const double half = pen_.width(reason, size) / 2;
    const double x = std::min(std::max(extent->middle(), extent->from + half - 12), area_.right - half);
    pen_.add(Rect{.box = Box::around({x, y + 18 * unit_}, 2 * half + 6, size * 1.3), .fill = theme_.paper.faded(0.85)});
    pen_.text(reason, {x, y + 18 * unit_}, size, Align::centre);
  }

  Sheet& sheet_;
  Pen& pen_;
  const Theme& theme_;
  const Picture& picture_;
  const Launch& launch_;
  Box box_;
  /// The box less the names of its rows.
  Box area_;
  /// How much larger than natural the heights are, and the type.
  double unit_ = 1;
  double scale_ = 1;
  Interval threads_row_;
  double index_row_ = 0;
  double block_bottom_ = 0;
  Interval array_row_;
  std::size_t title_form_ = 0;
  double title_room_ = box_.width();
  std::vector<Slot> slots_;
};

}  // namespace

void draw_folded_diagram(Sheet& sheet, const Box& box) { Diagram(sheet, box).draw(); }

}  // namespace gridscope
