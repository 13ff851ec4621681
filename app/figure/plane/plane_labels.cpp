#include "app/figure/plane/plane_labels.hpp"

#include "app/base/words.hpp"
#include "app/figure/parts/strip.hpp"
#include "app/figure/stages.hpp"

namespace gridscope {
namespace {

constexpr double smallest_label = 8.5;

/// Returns the first of 1, 2, 5, 10, 20 and so on that is at least `least`.
Count round_step(double least) {
  for (Count decade = 1;; decade *= 10) {
    for (const Count step : {decade, 2 * decade, 5 * decade}) {
      if (real(step) >= least) return step;
    }
  }
}

Labels labels_in_use(const ViewContext& context) {
  const bool unknown = context.view.labels == Labels::global_index &&
                       !(context.figure_data.launch().global_index && context.view.shows(Stage::indices));
  return unknown ? Labels::thread_idx : context.view.labels;
}

/// Ticks are the groups of `period` cells that are in view along an axis.
struct Ticks {
  const PlaneFrame& frame;
  int axis;
  Count period;

  Count first() const { return frame.fit.rulers[axis].cell_at(frame.visible(axis).from) / period; }
  Count last() const {
    const Ruler& ruler = frame.fit.rulers[axis];
    return std::min(ruler.cell_at(frame.visible(axis).to), ruler.cells() - 1) / period;
  }
  double pitch() const { return frame.fit.rulers[axis].start_of(period) * frame.cell[axis]; }
  Interval room() const {
    return {frame.fit.box.origin()[axis], (frame.fit.box.origin() + frame.fit.box.size())[axis]};
  }
  /// Returns the middle of the part of the group that is in view.
  double middle(Count index) const {
    const Interval whole = frame.interval(axis, index * period, (index + 1) * period);
    return Interval{std::max(whole.from, room().from), std::min(whole.to, room().to)}.middle();
  }
};

void name_axis(Pen& pen, const PlaneFrame& frame, int axis, const std::string& name) {
  const Box& box = frame.fit.box;
  const Point far{std::min(frame.corner.x + frame.fit.extent.x * frame.cell.x, box.right),
                  std::min(frame.corner.y + frame.fit.extent.y * frame.cell.y, box.bottom)};
  const double length = pen.mono_width(name.size(), text_size::index);
  if (length > box.size()[axis]) return;
  Point at = far + Point{1, 1} * (plane_rim + axis_name_room / 2);
  at[axis] = std::max((box.origin()[axis] + far[axis]) / 2, box.origin()[axis] + length / 2);
  pen.add(Text{{pen.label(name)}, at, text_size::index, Align::centre, axis == 1});
}

/// Writes "name = 0" on every group if there is room. Otherwise it writes round numbers, and the name once
/// on the far side of the plane, where it cannot be taken for one group's.
void label_axis(Pen& pen, const Ticks& ticks, const std::string& name) {
  constexpr double spacing = 12;
  const auto long_form = [&](Count index) { return fmt::format("{} = {}", name, index); };
  const bool all_long =
      !name.empty() &&
      pen.mono_width(long_form(ticks.last()).size(), std::max(text_size::index * 0.8, pen.smallest_text)) + 9 <=
          ticks.pitch();
  const double size = all_long
                          ? pen.size_to_fit({pen.label(long_form(ticks.last()))}, text_size::index, ticks.pitch() - 9)
                          : text_size::index;
  const double digits = pen.mono_width(std::to_string(ticks.last()).size(), size);
  const bool level = ticks.axis == 0 || (!all_long && digits <= plane_margin - 6);
  const double needed = (ticks.axis == 1 && level ? size * 0.6 : digits) + spacing;
  const Count step = all_long ? 1 : round_step(needed * (ticks.pitch() < needed ? 1.8 : 1) / ticks.pitch());
  const Interval room = ticks.room();
  const Box& box = ticks.frame.fit.box;
  const auto place = [&](double middle) {
    return ticks.axis == 0 ? Point{middle, box.top - plane_margin / 2} : Point{box.left - plane_margin / 2 - 1, middle};
  };
  if (!all_long && !name.empty()) name_axis(pen, ticks.frame, ticks.axis, name);
  double free_from = room.from - 6;
  const double free_to = room.to + 2;
  for (Count index = ceil_div(ticks.first(), step) * step; index <= ticks.last(); index += step) {
    const Span span = pen.label(all_long ? long_form(index) : std::to_string(index));
    const double half = (ticks.axis == 1 && level ? size * Fonts::cap_height : pen.width(span, size)) / 2;
    const double middle = ticks.middle(index);
    if (middle - half < free_from || middle + half > free_to) continue;
    pen.add(Text{{span}, place(middle), size, Align::centre, !level});
    free_from = middle + half + 2;
  }
}

/// Names the first block of as many lines as fit, where blocks are wrapped like text.
void label_lines(Pen& pen, const PlaneFrame& frame) {
  const Ticks ticks{frame, 1, 1};
  const Tiling& tiling = frame.fit.plane->tiling;
  const Count step = round_step((ticks.pitch() < 15 ? 24 : 15) / ticks.pitch());
  const Ticks across{frame, 0, tiling.tile.x};
  const double room = frame.fit.box.left - frame.fit.outer.left - name_gap;
  const Count last_block = tiling.count / tiling.tile.x - 1;
  const auto names_of = [&](Count first, Count last) {
    const std::string range = fmt::format("blocks {}–{}", first, last);
    return std::vector{first == last ? fmt::format("block {}", first) : range, fmt::format("block {}", first),
                       std::to_string(first)};
  };
  const std::vector<std::string> longest = names_of(last_block - (tiling.tiles.x > 1 ? 1 : 0), last_block);
  const auto form = std::min<std::size_t>(
      std::ranges::find(longest, pen.first_fitting(longest, Font::mono, text_size::index * 0.85, room)) -
          longest.begin(),
      2);
  for (Count line = ceil_div(ticks.first(), step) * step; line <= ticks.last(); line += step) {
    const Count block = line * tiling.tiles.x + across.first();
    const Span span = pen.label(names_of(block, std::min(line * tiling.tiles.x + across.last(), last_block))[form]);
    const double y = frame.interval(1, line, line + 1).middle();
    if (y < ticks.room().from || y > ticks.room().to || block > last_block) continue;
    pen.text(span, {frame.fit.box.left - name_gap, y}, pen.size_to_fit({span}, text_size::index, room), Align::right);
  }
}

std::vector<std::string> names_of_slice(const ViewContext& context, const PlaneFit& fit, Count z) {
  if (fit.kind == Item::Kind::element) return {fmt::format("z = {}", z), std::to_string(z)};
  const Count layers = fit.plane->tiling.tile.z;
  if (fit.data_edge && context.figure_data.launch().data.rank == 3) {
    return {fmt::format("z = {}, blockIdx.z = {}", z, z / layers), fmt::format("z = {}, in block {}", z, z / layers),
            fmt::format("z = {}", z), std::to_string(z)};
  }
  return {fmt::format("blockIdx.z = {}, threadIdx.z = {}", z / layers, z % layers),
          fmt::format("block z {}, thread z {}", z / layers, z % layers),
          fmt::format("z {}, {}", z / layers, z % layers)};
}

/// Writes the z of the first slice in view on each row, where slices are too small to name one by one.
void label_rows_of_slices(Pen& pen, const PlaneFrame& frame) {
  const Tiling& tiling = frame.fit.plane->tiling;
  const Ticks rows{frame, 1, tiling.size().y};
  const Count first_in_view = Ticks{frame, 0, tiling.size().x}.first();
  const Box& box = frame.fit.box;
  const double length = pen.mono_width(std::to_string(tiling.size().z).size(), text_size::index);
  const Count step = round_step((length + 12) / rows.pitch());
  for (Count row = ceil_div(rows.first(), step) * step; row <= rows.last(); row += step) {
    const Span z = pen.label(std::to_string(row * tiling.slices_across + first_in_view));
    if (rows.middle(row) + length / 2 > box.bottom) break;
    pen.add(Text{{z},
                 {box.left - plane_margin / 2, std::max(rows.middle(row), box.top + 4)},
                 text_size::index,
                 Align::centre,
                 true});
  }
  const std::vector<std::string> texts = {fmt::format("z, {} to a row", counted(tiling.slices_across, "slice")), "z"};
  pen.text(pen.label(pen.first_fitting(texts, Font::mono, text_size::index, box.width())),
           {box.left, box.top - plane_margin / 2}, text_size::index);
}

void label_slices(ViewContext& context, const PlaneFrame& frame, const std::vector<Count>& slices) {
  const PlaneFit& fit = frame.fit;
  const Tiling& tiling = fit.plane->tiling;
  const Dim3 size = tiling.size();
  const double headroom = frame.interval(1, size.y, size.y + 1).from - frame.interval(1, 0, size.y).to;
  if (slices.empty() || (tiling.slices_down() > 1 && headroom < 13)) return label_rows_of_slices(context.pen, frame);
  double type_size = tiling.slices_down() > 1 ? std::min(text_size::index, headroom * 0.7) : text_size::index;
  const std::vector<std::string> longest = names_of_slice(context, fit, size.z - 1);
  const double room = frame.interval(0, 0, size.x).length() - 0.5;
  const std::string fitting =
      context.pen.first_fitting(longest, Font::mono, std::min(type_size, text_size::index * 0.84), room);
  if (fitting.empty()) return;
  type_size = context.pen.size_to_fit({context.pen.label(fitting)}, type_size, room);
  for (const Count z : slices) {
    const Box slice = frame.box_of(tiling.spot_of(Dim3{0, 0, z}), size.x, size.y).within(fit.box);
    const Span span =
        context.pen.label(names_of_slice(context, fit, z)[std::ranges::find(longest, fitting) - longest.begin()]);
    if (slice.height() < type_size || slice.width() < context.pen.width(span, type_size)) continue;
    context.pen.text(span, {slice.left, slice.top - type_size * 0.75}, type_size);
  }
}

}  // namespace

std::string global_index_text(const FigureData& figure_data, Count thread) {
  const std::optional<std::size_t> variable = figure_data.launch().global_index;
  const std::optional<ThreadDetail> detail = figure_data.trace.detail_of(thread);
  if (!variable || !detail) return "";
  const std::optional<Count> value = detail->value_of(*variable);
  return value ? value_text(*value, figure_data.trace.program->variables[*variable].type) : "";
}

std::string label_of(const ViewContext& context, const Item& item) {
  const Launch& launch = context.figure_data.launch();
  if (item.kind == Item::Kind::element) return std::to_string(item.number);
  switch (labels_in_use(context)) {
    case Labels::thread_idx: return compact(launch.thread_idx(item.number), launch.block.rank);
    case Labels::block_idx: return compact(launch.block_idx(item.number), launch.grid.rank);
    case Labels::global_index: break;
  }
  return global_index_text(context.figure_data, item.number);
}

std::size_t longest_thread_label(const ViewContext& context) {
  const Launch& launch = context.figure_data.launch();
  if (labels_in_use(context) == Labels::global_index) return std::to_string(launch.threads() - 1).size();
  return label_of(context, {Item::Kind::thread, launch.threads() - 1}).size();
}

std::vector<Count> slices_to_mark(const PlaneFrame& frame) {
  const Tiling& tiling = frame.fit.plane->tiling;
  const Ticks across{frame, 0, tiling.size().x};
  const Ticks down{frame, 1, tiling.size().y};
  if (tiling.size().z == 1) return {0};
  std::vector<Count> slices;
  if (std::min(across.pitch(), down.pitch()) < 36) return slices;
  for (Count row = down.first(); row <= down.last(); ++row) {
    for (Count column = across.first(); column <= across.last(); ++column) {
      if (const Count z = row * tiling.slices_across + column; z < tiling.size().z) slices.push_back(z);
    }
  }
  return slices;
}

CellLabels label_cells(ViewContext& context, const PlaneFrame& frame, const std::vector<Range>& columns,
                       const std::vector<Range>& rows) {
  const auto size_for = [&](std::size_t characters) {
    const double by_width = (frame.cell.x * 0.86 - 2) / context.pen.mono_width(std::max<std::size_t>(characters, 1), 1);
    return std::min({by_width, frame.cell.y * 0.62, std::max(13.0, std::min(frame.cell.x, frame.cell.y) * 0.32)});
  };
  const double smallest = std::max(smallest_label, context.pen.smallest_text);
  if (size_for(1) < smallest || (frame.fit.kind == Item::Kind::thread && !context.view.shows(Stage::threads)))
    return CellLabels::hidden;

  const Launch& launch = context.figure_data.launch();
  const Plane& plane = *frame.fit.plane;
  const bool of_threads = frame.fit.kind == Item::Kind::thread;
  const bool from_detail = of_threads && labels_in_use(context) == Labels::global_index;
  const bool by_index = of_threads || context.view.element_labels == ElementLabels::index;
  std::vector<Span> labels;
  std::vector<Box> rooms;
  std::vector<Count> blocks;
  std::size_t longest = 0;
  for (const Range& row : rows) {
    for (const Range& column : columns) {
      const Spot spot{column.begin, row.begin};
      const std::optional<Count> number = plane.tiling.number_at(spot);
      const CellCode code = number ? staged(plane.at(spot), frame.fit.kind, context.view) : 0;
      if (!number || code == 0) continue;
      if (from_detail && (blocks.empty() || blocks.back() != launch.block_of(*number)))
        blocks.push_back(launch.block_of(*number));
      std::string label =
          by_index ? label_of(context, {frame.fit.kind, *number}) : content_of(context, *frame.fit.shown, *number);
      if (!by_index && size_for(label.size()) < 11) label = with_fewer_digits(label);
      // Until the detail comes, the thread's number is a fair guess at its index's length.
      const std::size_t length = label.empty() && of_threads ? std::to_string(*number).size() : label.size();
      // A few long values are left out, so that the short ones can still be shown.
      longest = std::max(longest, by_index || size_for(length) >= smallest ? length : std::min<std::size_t>(length, 3));
      const Colour colour = (code & cell::illegal) != 0 ? context.pen.theme.illegal.strong : context.pen.theme.ink;
      labels.push_back({std::move(label), Font::mono, colour});
      rooms.push_back(frame.box_of(spot).within(frame.fit.box));
    }
  }
  // All labels have one size, which does not change as the picture is panned.
  if (of_threads && labels_in_use(context) == Labels::thread_idx) longest = longest_thread_label(context);
  const double size = size_for(longest);
  if (size >= smallest_label * 0.7) std::ranges::copy(blocks, std::back_inserter(context.layout.wanted_blocks));
  if (size < smallest) return CellLabels::hidden;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    // A label goes in the visible part of its cell. It is written whole or not at all, because half a number misleads.
    if (context.pen.width(labels[i], size) > rooms[i].width() || size * Fonts::cap_height + 2 > rooms[i].height())
      continue;
    context.pen.text(std::move(labels[i]), rooms[i].centre(), size, Align::centre);
  }
  return CellLabels::shown;
}

void label_axes(ViewContext& context, const PlaneFrame& frame, const std::vector<Count>& slices) {
  const Tiling& tiling = frame.fit.plane->tiling;
  const bool of_threads = frame.fit.kind == Item::Kind::thread;
  if (of_threads && is_linear(context.figure_data.launch())) return label_lines(context.pen, frame);
  if (tiling.size().z > 1) return label_slices(context, frame, slices);
  for (const int axis : {0, 1}) {
    // The lines of a wrapped vector are not rows.
    if (axis == 1 && !of_threads && context.figure_data.launch().arrays[frame.fit.shown->array].shape.rank == 1)
      continue;
    const std::string name = of_threads ? fmt::format("blockIdx.{}", axis_name(axis)) : "";
    label_axis(context.pen, {frame, axis, of_threads ? tiling.tile[axis] : 1}, name);
  }
}

}  // namespace gridscope
