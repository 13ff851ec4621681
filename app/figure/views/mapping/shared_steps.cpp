#include "app/figure/views/mapping/shared_steps.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/base/words.hpp"
#include "app/figure/stages.hpp"

namespace gridscope {
namespace {

constexpr double row_height = 25;
constexpr double row_gap = 21;

}  // namespace

double steps_height(Count rows) { return real(rows) * (row_height + row_gap) - row_gap; }

SharedSteps::SharedSteps(ViewContext& context, const BlockMemory& memory, std::vector<Strip> strips, const Box& box,
                         double left, Count rows, double type_size)
    : context_(context),
      memory_(memory),
      strips_(std::move(strips)),
      box_(box),
      left_(left),
      rows_(rows),
      type_size_(type_size),
      unit_(box.height() / steps_height(rows)) {}

Interval SharedSteps::row(Count number) const {
  const double top = box_.top + real(number) * (row_height + row_gap) * unit_;
  return {top, top + row_height * unit_};
}

std::optional<Box> SharedSteps::cell(const Location& location, Count number) const {
  for (const Strip& strip : strips_) {
    const std::optional<std::size_t> index =
        strip.shown->array == location.array ? strip.index_of(location.element) : std::nullopt;
    if (index && strip.is_single(*index))
      return Box{strip.cell(*index).left, row(number).from, strip.cell(*index).right, row(number).to};
  }
  return std::nullopt;
}

void SharedSteps::draw(const ThreadRow& threads, PanelCells& panel_cells) {
  const Launch& launch = context_.figure_data.launch();
  const Count steps = std::ssize(memory_.steps);
  std::vector<std::string> names;
  names.reserve(strips_.size());
  for (const Strip& strip : strips_) names.push_back(launch.arrays[strip.shown->array].name);
  const double right = std::min(strips_.front().box.left, threads.box.left) - name_gap;
  const std::string block = position_text(launch.grid.size.position(memory_.block), launch.grid.rank);
  name_row(context_.pen, {left_, row(0).from - 6, right, row(0).to + 6}, fmt::to_string(fmt::join(names, ", ")),
           {"shared, in block " + block, "in block " + block, "shared"}, type_size_);
  if (steps == 0) draw_row(0, {});
  for (const Strip& strip : strips_) {
    if (strip.is_folded()) draw_indices(context_, strip, box_.bottom + type_size_ * 0.75, type_size_ * 0.9);
  }
  for (Count step = 0; step < steps; ++step) {
    const std::vector<Transfer>& writes = memory_.steps[step];
    for (const Transfer& write : writes) contents_[write.to] = write.bits;
    if (step >= rows_ - 1 && step < steps - 1) continue;
    const Count number = std::min(step, rows_ - 1);
    draw_row(number, writes);
    if (number == step) link_row(number, writes, threads, panel_cells);
    if (step == 0) continue;
    const Span name{fmt::format("{}step {}", number < step ? "… " : "", step), Font::sans, context_.pen.theme.muted};
    context_.pen.text(name, {right, row(number).middle()}, context_.pen.size_to_fit({name}, type_size_, right - left_),
                      Align::right);
  }
}

void SharedSteps::draw_row(Count number, const std::vector<Transfer>& writes) {
  const Launch& launch = context_.figure_data.launch();
  const CellCode hue = cell::hue(hue_of_block(launch, memory_.block));
  Pen& pen = context_.pen;
  for (const Strip& strip : strips_) {
    const std::size_t array = strip.shown->array;
    const ElementType& type = launch.arrays[array].element;
    Cells cells{.rows = {row(number)}, .style = CellStyle::joined};
    std::vector<Span> labels;
    for (std::size_t i = 0; i < strip.bins.size(); ++i) {
      const auto [begin, end] = strip.bins[i];
      const auto held = contents_.lower_bound({array, begin});
      const bool has_value = held != contents_.end() && held->first < Location{array, end};
      const bool fresh = std::ranges::any_of(writes, [&, from = begin, to = end](const Transfer& write) {
        return write.to.array == array && write.to.element >= from && write.to.element < to;
      });
      const CellCode whole = code_of(context_.figure_data.trace, *strip.shown, strip.bins[i]);
      const CellCode blocked = whole & cell::illegal;
      cells.columns.push_back({strip.cell(i).left, strip.cell(i).right});
      cells.codes.push_back(blocked != 0 ? blocked
                            : fresh      ? hue | (whole & cell::several)
                            : has_value  ? hue | cell::read_only
                                         : cell::unwritten);
      std::optional<std::uint64_t> bits = has_value && type.is_one_number() ? held->second : std::nullopt;
      // The result of atomics is known only from a later read.
      if (!bits && has_value && type.is_one_number() && number == rows_ - 1) bits = strip.shown->elements[begin].bits;
      const std::string value = bits && context_.view.shows(Stage::arrows) ? value_text(*bits, type.number) : "";
      labels.push_back({strip.is_single(i) ? value : "…", Font::sans, fresh ? pen.theme.ink : pen.theme.muted});
    }
    cells.codes = staged(std::move(cells.codes), Item::Kind::element, context_.view);
    if (!cells.codes.empty()) pen.add(std::move(cells));
    for (std::size_t i = 0; i < labels.size(); ++i)
      write_in(pen, {strip.cell(i).left, row(number).from, strip.cell(i).right, row(number).to}, labels[i], type_size_);
  }
}

void SharedSteps::link_row(Count number, const std::vector<Transfer>& writes, const ThreadRow& threads,
                           PanelCells& panel_cells) const {
  for (const Transfer& write : writes) {
    const std::optional<Box> target = cell(write.to, number);
    if (!target) continue;
    const Point to{target->centre().x, target->top - 1};
    const Item item = context_.figure_data.item_of(write.thread, {write.to.array, write.to.element});
    std::vector<Point> starts;
    for (const Location& source : number > 0 ? write.from : std::vector<Location>()) {
      if (const std::optional<Box> from = cell(source, number - 1))
        starts.push_back({from->centre().x, from->bottom + 1});
    }
    for (const PanelCell& thread : threads.threads) {
      if (number == 0 && thread.single() && thread.numbers.begin == write.thread)
        starts.push_back({thread.box.centre().x, threads.box.bottom + 2});
    }
    if (starts.empty()) starts.push_back(to);
    for (const Point& from : starts) panel_cells.links.push_back({write.thread, item, from, to, number > 0, target});
  }
}

void SharedSteps::link_to(const Strip& output, PanelCells& panel_cells) const {
  for (const Transfer& write : memory_.outputs) {
    const std::optional<std::size_t> index =
        write.to.array == output.shown->array ? output.index_of(write.to.element) : std::nullopt;
    if (!index || !output.is_single(*index)) continue;
    for (const Location& source : write.from) {
      const std::optional<Box> from = cell(source, rows_ - 1);
      if (!from) continue;
      panel_cells.links.push_back({write.thread,
                                   output.shown->item(write.to.element),
                                   {from->centre().x, from->bottom + 1},
                                   {output.cell(*index).centre().x, output.box.top - 2},
                                   false});
    }
  }
}

}  // namespace gridscope
