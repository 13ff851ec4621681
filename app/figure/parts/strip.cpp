#include "app/figure/parts/strip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/base/words.hpp"
#include "app/figure/parts/fold.hpp"
#include "app/figure/plane/plane_labels.hpp"
#include "app/figure/stages.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {

std::vector<Range> fold_elements(const std::vector<Count>& wanted, Count places, Count most_cells) {
  std::set<Count> shown;
  std::vector<Count> order;
  const auto add = [&](Count element) {
    if (element < 0 || element >= places || !shown.insert(element).second) return;
    if (std::ssize(folded(shown, 0, places)) <= most_cells) return order.push_back(element);
    shown.erase(element);
  };
  for (Count element = 0; places <= most_cells && element < places; ++element) shown.insert(element);
  std::ranges::for_each(wanted, add);
  for (std::size_t next = 0; next < order.size();) {
    const Count element = order[next++];
    add(element + 1);
    add(element - 1);
  }
  return folded(shown, 0, places);
}

Box Strip::cell(std::size_t index) const {
  const double width = box.width() / real(std::ssize(bins));
  const double left = box.left + width * static_cast<double>(index);
  return {left, box.top, left + width, box.bottom};
}

std::optional<std::size_t> Strip::index_of(Count element) const {
  const auto found = std::ranges::upper_bound(bins, element, {}, &Range::end);
  return element < 0 || found == bins.end() ? std::nullopt : std::optional<std::size_t>(found - bins.begin());
}

std::string with_fewer_digits(const std::string& text) {
  const std::optional<double> value = text.find('.') != std::string::npos ? as_real(text) : std::nullopt;
  if (!value) return text;
  return std::abs(*value) >= 100 && std::abs(*value) < 1e5 ? fmt::format("{:.0f}", *value)
                                                           : fmt::format("{:.2g}", *value);
}

void write_in(Pen& pen, const Box& box, Span span, double size) {
  const double smallest = std::max(std::min(size * 0.74, 9.5), pen.smallest_text);
  const auto fitted = [&] { return pen.size_to_fit({span}, size, box.width() - cell_padding); };
  if (fitted() < smallest) span.text = with_fewer_digits(span.text);
  if (const double fitting = fitted(); fitting >= smallest)
    pen.text(std::move(span), box.centre(), fitting, Align::centre);
}

std::string content_of(const ViewContext& context, const ShownArray& shown, Count element) {
  const FigureData& figure_data = context.figure_data;
  if (!context.view.shows(Stage::arrows) && !shown.is_input()) return "";
  if (context.view.element_labels != ElementLabels::thread) return value_of(figure_data.trace, shown, element);
  const std::optional<Count> owner =
      context.view.shows(Stage::arrows) ? owner_of(figure_data.trace, shown, element) : std::nullopt;
  const bool is_common =
      !shown.block && (figure_data.trace.mark_of(shown.array, element) & record::several_threads) != 0;
  return !owner                                              ? ""
         : is_common && shown.write != record::Access::write ? "*"
                                                             : label_of(context, {Item::Kind::thread, *owner});
}

void draw_strip(ViewContext& context, const Strip& strip, double type_size, PanelCells& panel_cells) {
  const ShownArray& shown = *strip.shown;
  const Count elements = context.figure_data.launch().arrays[shown.array].elements();
  Pen& pen = context.pen;
  Cells cells{.rows = {{strip.box.top, strip.box.bottom}}, .style = CellStyle::joined};
  Box whole{strip.box.left, strip.box.top, strip.box.left, strip.box.bottom};
  for (std::size_t i = 0; i < strip.bins.size(); ++i) {
    const auto [begin, end] = strip.bins[i];
    const Box cell = strip.cell(i);
    cells.columns.push_back({cell.left, cell.right});
    cells.codes.push_back(
        staged(code_of(context.figure_data.trace, shown, {begin, end}), Item::Kind::element, context.view));
    if (begin < shown.places)
      panel_cells.cells.push_back(
          {Item::Kind::element, {shown.first_item() + begin, shown.first_item() + end}, cell, shown.item_name});
    if (begin < elements) whole.right = cell.right;
  }
  const std::vector<CellCode> codes = cells.codes;
  if (!codes.empty()) pen.add(std::move(cells));
  pen.add(Rect{.box = whole, .stroke = shown.is_input() ? Stroke{pen.theme.muted, 1} : Stroke{pen.theme.ink, 1.5}});
  for (std::size_t i = 0; i < strip.bins.size(); ++i) {
    if (codes[i] == 0) continue;
    write_in(pen, strip.cell(i),
             strip.is_single(i) ? Span{content_of(context, shown, strip.bins[i].begin), Font::sans, pen.theme.ink}
                                : pen.label("…"),
             type_size);
  }
}

void draw_indices(ViewContext& context, const Strip& strip, double y, double type_size) {
  const Count elements = context.figure_data.launch().arrays[strip.shown->array].elements();
  for (std::size_t i = 0; i < strip.bins.size(); ++i) {
    const Count element = strip.bins[i].begin;
    if (!strip.is_single(i) || (element >= elements && !context.view.shows(Stage::arrows))) continue;
    const Box cell = strip.cell(i);
    write_in(context.pen, {cell.left, y, cell.right, y},
             {std::to_string(element), Font::mono,
              element < elements ? context.pen.theme.muted : context.pen.theme.illegal.strong},
             type_size);
  }
}

void draw_bar(ViewContext& context, const ShownArray& shown, const Box& box, PanelCells& panel_cells) {
  const Count parts = std::min(shown.places, static_cast<Count>(box.width() / 2));
  Cells cells{.rows = {{box.top, box.bottom}}, .style = CellStyle::field};
  for (Count i = 0; i < parts; ++i) {
    cells.columns.push_back(
        {box.left + box.width() * real(i) / real(parts), box.left + box.width() * real(i + 1) / real(parts)});
    const CellCode code =
        code_of(context.figure_data.trace, shown, {shown.places * i / parts, shown.places * (i + 1) / parts});
    cells.codes.push_back(staged(code & ~cell::read_only, Item::Kind::element, context.view));
  }
  if (parts > 0) context.pen.add(std::move(cells));
  panel_cells.bars.push_back(
      {Item::Kind::element, {shown.first_item(), shown.first_item() + shown.places}, box, shown.item_name});
}

void name_row(Pen& pen, const Box& box, const std::string& name, const std::vector<std::string>& remarks,
              double type_size) {
  const double small = std::max(type_size * 0.9, pen.smallest_text);
  const Span title{name, Font::mono_bold, pen.theme.ink};
  const double size = pen.size_to_fit({title}, type_size * 1.1, box.width());
  const bool stacked = box.height() >= (size + small) * 1.08;
  const double room = stacked ? box.width() : box.width() - pen.width(title, size) - 6;
  const Span remark{pen.first_fitting(remarks, Font::sans, small, room), Font::sans, pen.theme.muted};
  const double shift = stacked && !remark.text.empty() ? (size + small) * 0.28 : 0;
  const double beside = stacked || remark.text.empty() ? 0 : pen.width(title, size) + 6;
  pen.text(title, {box.right, box.centre().y - shift}, size, Align::right);
  pen.text(remark, {box.right - beside, box.centre().y + shift}, small, Align::right);
}

void note_left_out(Pen& pen, const Box& box, Count arrays) {
  if (arrays == 0) return;
  pen.text({fmt::format("There is no room for {} more.", counted(arrays, "array")), Font::sans, pen.theme.muted},
           {box.left, box.bottom - 7}, text_size::label);
}

}  // namespace gridscope
