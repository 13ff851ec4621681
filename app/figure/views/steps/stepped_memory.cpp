#include "app/figure/views/steps/stepped_memory.hpp"

#include <ranges>

namespace gridscope {
namespace {

constexpr double version_height = 58;
constexpr double least_version_height = 34;
constexpr double numbers_height = 15;
constexpr double tiles_height = 250;
constexpr Count most_versions = 12;
constexpr Count most_arrows = 40;

constexpr CellCode just_read = cell::hue(0);
constexpr CellCode written = cell::hue(1);

/// A snapshot holds one array at one time, with an entry for each place.
struct Snapshot {
  std::vector<std::optional<std::uint64_t>> bits;
  std::vector<CellCode> codes;
};

const Array& array_of(const ViewContext& context, const SteppedArray& stepped) {
  return context.figure_data.launch().arrays[stepped.array];
}

/// Returns the array after the writes that pass `applies`. Those that also pass `is_fresh` are marked.
Snapshot snapshot_of(const ViewContext& context, const StepHistory& history, std::size_t array, const auto& applies,
                     const auto& is_fresh) {
  const SteppedArray& stepped = history.arrays[array];
  Snapshot snapshot{std::vector<std::optional<std::uint64_t>>(stepped.elements.size()),
                    std::vector<CellCode>(stepped.elements.size(), stepped.is_input ? inactive_cell : cell::unwritten)};
  for (std::size_t i = 0; stepped.is_input && i < snapshot.bits.size(); ++i)
    snapshot.bits[i] = array_of(context, stepped).initial_bits(stepped.elements[i]);
  for (const Write& write : history.writes) {
    if (write.array != array || !applies(write)) continue;
    snapshot.bits[write.place] = write.bits;
    snapshot.codes[write.place] = is_fresh(write) ? written : inactive_cell;
  }
  return snapshot;
}

void mark_reads(const StepHistory& history, std::size_t array, const TracedStep& step, Snapshot& snapshot) {
  const SteppedArray& stepped = history.arrays[array];
  for (const Visit& visit : step.visits) {
    if (visit.array != stepped.array || visit.access != record::Access::read) continue;
    if (const std::optional<std::size_t> place = stepped.place_of(visit.element)) snapshot.codes[*place] = just_read;
  }
}

Spans values_of(const Pen& pen, const Array& array, const Snapshot& snapshot, const Range& places) {
  Spans texts;
  for (Count i = places.begin; i < places.end && array.element.is_one_number(); ++i) {
    const std::optional<std::uint64_t>& bits = snapshot.bits[i];
    texts.push_back({bits ? brief_value(*bits, array.element.number) : "", Font::mono,
                     snapshot.codes[i] == inactive_cell ? pen.theme.muted : pen.theme.ink});
  }
  return texts;
}

/// This class draws the arrays that have one axis, with a row for each version.
class VersionRows {
 public:
  VersionRows(ViewContext& context, const StepHistory& history, std::size_t step)
      : context_(context), pen_(context.pen), history_(history), step_(step) {}

  void draw(const Box& names, const Box& box, double pitch) {
    const std::vector<std::size_t> shown =
        versions_to_show(std::clamp<Count>(static_cast<Count>(box.height() / least_version_height), 1, most_versions));
    const double each = std::min(box.height() / real(std::ssize(shown)), version_height * 1.5);
    const double height = std::clamp(each * 0.45, 17.0, 34.0);
    std::optional<Row> above;
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const SteppedArray& stepped = history_.arrays[history_.versions[shown[i]].array];
      const double bottom = box.top + real(static_cast<Count>(i) + 1) * each;
      const Row row{shown[i], Columns::in(box, std::ssize(stepped.elements), pitch), {bottom - height, bottom}};
      const bool same_places =
          above && history_.arrays[history_.versions[above->version].array].elements == stepped.elements;
      if (above && above->version + 1 == row.version) draw_arrows(*above, row, same_places ? 1 : numbers_height);
      if (!same_places)
        number_columns(pen_, row.columns, row.rows.from - 8,
                       [&](Count place) { return std::to_string(stepped.elements[place]); });
      draw_row(row, names);
      above = row;
    }
  }

 private:
  struct Row {
    std::size_t version;
    Columns columns;
    Interval rows;
  };

  bool has_begun(std::size_t version) const { return history_.versions[version].first_step.value_or(0) <= step_; }

  /// Returns the inputs, and as many rounds as fit up to the current one.
  std::vector<std::size_t> versions_to_show(Count room) const {
    const std::vector<Version>& all = history_.versions;
    const Count inputs = std::ranges::count(all, 0, &Version::round);
    const Count kept = std::min(inputs, std::max(room - std::min<Count>(std::ssize(all) - inputs, 2), room / 2));
    const Count begun = std::ranges::count_if(std::views::iota(std::size_t{0}, all.size()),
                                              [&](std::size_t i) { return has_begun(i); });
    const Count first = std::max(begun - (room - kept), inputs);
    std::vector<std::size_t> shown;
    for (Count i = 0; i < std::ssize(all) && std::ssize(shown) < room; ++i) {
      if (i < kept || i >= first) shown.push_back(i);
    }
    return shown;
  }

  /// Returns whether this step's reads of its array see this version.
  bool is_read_from(std::size_t version) const {
    const auto is_earlier = [&](const Version& each) { return !each.first_step || *each.first_step < step_; };
    const Version& own = history_.versions[version];
    return is_earlier(own) &&
           std::ranges::none_of(std::span(history_.versions).subspan(version + 1),
                                [&](const Version& later) { return later.array == own.array && is_earlier(later); });
  }

  void draw_row(const Row& row, const Box& names) {
    const Version& version = history_.versions[row.version];
    const Array& array = array_of(context_, history_.arrays[version.array]);
    const bool is_only = std::ranges::count(history_.versions, version.array, &Version::array) == 1;
    const Colour colour = has_begun(row.version) ? pen_.theme.ink : pen_.theme.muted;
    const std::string name = is_only              ? array.name
                             : version.round == 0 ? array.name + " before"
                                                  : fmt::format("{} #{}", array.name, version.round);
    name_row(pen_, {names.left, row.rows.from, names.right, row.rows.to}, {name, Font::mono_bold, colour},
             text_size::body);
    if (!has_begun(row.version))
      return draw_empty_place(pen_, {row.columns.left, row.rows.from, row.columns.right(), row.rows.to});
    Snapshot snapshot = snapshot_of(
        context_, history_, version.array,
        [&](const Write& write) { return write.step <= step_ && write.version <= row.version; },
        [&](const Write& write) { return write.version == row.version; });
    if (is_read_from(row.version)) mark_reads(history_, version.array, history_.step_trace.steps[step_], snapshot);
    draw_cell_rows(pen_, row.columns, row.rows, snapshot.codes, CellStyle::joined);
    if (row.columns.pitch >= 12)
      write_in_cells(pen_, row.columns, row.rows, values_of(pen_, array, snapshot, {0, row.columns.count}), 15);
  }

  /// The arrows end `clearance` above the lower row.
  void draw_arrows(const Row& from, const Row& to, double clearance) {
    const auto is_drawn = [&](const Write& write) {
      return write.version == to.version && write.step <= step_ && !write.sources.empty();
    };
    const double end = to.rows.from - clearance;
    const Count stride =
        std::max<Count>(ceil_div(std::ranges::count_if(history_.writes, is_drawn), most_arrows),
                        static_cast<Count>(std::ceil((to.columns.pitch < 12 ? 30 : 12) / to.columns.pitch)));
    Count seen = 0;
    for (const Write& write : history_.writes) {
      if (!is_drawn(write) || seen++ % stride != 0 || end - from.rows.to < 9) continue;
      const Stroke stroke =
          write.step == step_ ? Stroke{pen_.theme.accent, 1.5} : Stroke{pen_.theme.muted.faded(0.55), 1.1};
      const double x = to.columns.middle(static_cast<Count>(write.place));
      for (const std::size_t source : write.sources) {
        const double start = from.columns.middle(static_cast<Count>(source));
        const double aside = std::clamp(start - x, -to.columns.pitch / 5, to.columns.pitch / 5);
        pen_.arrow({{start, from.rows.to + 1}, {x + aside, end}}, stroke, 6);
      }
    }
  }

  ViewContext& context_;
  Pen& pen_;
  const StepHistory& history_;
  std::size_t step_;
};

/// Says where the elements lie, in a longer and a shorter wording.
std::vector<std::string> extent_texts(const Shape& shape, const std::vector<Count>& elements) {
  const auto range = [&](int axis) {
    const auto along = [&](Count element) { return shape.size.position(element)[axis]; };
    const auto [lowest, highest] = std::ranges::minmax(elements | std::views::transform(along));
    return fmt::format("{}–{}", lowest, highest);
  };
  if (shape.rank == 2) return {fmt::format("rows {}, columns {}", range(1), range(0)), range(1) + ", " + range(0)};
  const std::string all = fmt::format("x {}, y {}, z {}", range(0), range(1), range(2));
  return {all + ", slice under slice", all};
}

/// Draws the rows and columns that the steps touch in an array of several axes, as they are after `step`.
void draw_tile(ViewContext& context, const StepHistory& history, std::size_t array, std::size_t step, Box box) {
  constexpr Count most_cells = 1 << 18;
  Pen& pen = context.pen;
  const SteppedArray& stepped = history.arrays[array];
  const Array& described = array_of(context, stepped);
  const Count width = described.shape.size.x;
  std::map<Count, Count> columns;
  std::map<Count, Count> rows;
  for (const Count element : stepped.elements) columns[element % width] = rows[element / width] = 0;
  for (auto* side : {&columns, &rows}) {
    for (Count place = 0; auto& entry : *side) entry.second = place++;
  }
  pen.heading(box.cut_top(tight_heading_height), described.name, extent_texts(described.shape, stepped.elements));
  const Count across = std::ssize(columns);
  const Count down = std::ssize(rows);
  if (across * down > most_cells || box.empty()) return;
  Snapshot now = snapshot_of(
      context, history, array, [&](const Write& write) { return write.step <= step; },
      [&](const Write& write) { return write.step == step; });
  const std::vector<CellCode> before_reads = now.codes;
  mark_reads(history, array, history.step_trace.steps[step], now);
  Snapshot tile{std::vector<std::optional<std::uint64_t>>(across * down), std::vector<CellCode>(across * down)};
  for (std::size_t i = 0; i < stepped.elements.size(); ++i) {
    const Count place = rows[stepped.elements[i] / width] * across + columns[stepped.elements[i] % width];
    tile.bits[place] = now.bits[i];
    tile.codes[place] = before_reads[i] == written ? written : now.codes[i];
  }
  const double height = std::min(box.height() / real(down), std::clamp(box.width() / real(across), 34.0, 64.0));
  const Columns cells = Columns::in(
      box, across,
      std::clamp(height * 2.5, box.width() / real(across) / 2, std::max(56.0, box.width() / real(across) / 2)));
  draw_cell_rows(pen, cells, {box.top, box.top + height * real(down)}, tile.codes, CellStyle::joined);
  for (Count slice = rows.begin()->first / described.shape.size.y; const auto& [row, place] : rows) {
    const double y = box.top + real(place) * height;
    if (std::exchange(slice, row / described.shape.size.y) != row / described.shape.size.y)
      pen.line({cells.left, y}, {cells.right(), y}, {pen.theme.ink, 1.5});
  }
  const bool has_values =
      height >= 14 && cells.pitch >= pen.mono_width(4, std::max(9.0, pen.smallest_text)) + cell_padding;
  const double size = std::clamp(std::min(height / 3, (cells.pitch - cell_padding) / pen.mono_width(5, 1)), 12.0, 15.0);
  for (Count row = 0; has_values && row < down; ++row) {
    write_in_cells(pen, cells, {box.top + real(row) * height, box.top + real(row + 1) * height},
                   values_of(pen, described, tile, {row * across, (row + 1) * across}), size);
  }
}

std::vector<std::size_t> tiles_of(const Launch& launch, const StepHistory& history) {
  std::vector<std::size_t> tiles;
  for (std::size_t i = 0; i < history.arrays.size(); ++i) {
    if (launch.arrays[history.arrays[i].array].shape.rank > 1) tiles.push_back(i);
  }
  return tiles;
}

double history_height(const StepHistory& history) {
  return version_height * real(std::min<Count>(std::ssize(history.versions), most_versions));
}

}  // namespace

double stepped_memory_height(const Launch& launch, const StepHistory& history) {
  return history_height(history) + (tiles_of(launch, history).empty() ? 0 : tiles_height);
}

void draw_stepped_memory(ViewContext& context, const StepHistory& history, std::size_t step, const Box& names, Box box,
                         double pitch) {
  constexpr double gap = 22;
  const std::vector<std::size_t> tiles = tiles_of(context.figure_data.launch(), history);
  if (!tiles.empty()) {
    Box band = box.cut_bottom(
        box.height() * tiles_height / stepped_memory_height(context.figure_data.launch(), history) - part_gap);
    box.bottom -= part_gap;
    band.left = names.left;
    const Count count = std::ssize(tiles);
    const Count down = ceil_div(count, std::max<Count>(static_cast<Count>(band.width() / 170), 1));
    const Columns across = Columns::in({band.left, 0, band.right + gap, 0}, ceil_div(count, down));
    const double height = (band.height() + gap / 2) / real(down);
    for (Count i = 0; i < count && height > 50; ++i) {
      const Count line = i / across.count;
      Box own =
          across.box(i % across.count, {band.top + real(line) * height, band.top + real(line + 1) * height - gap / 2});
      own.right -= gap;
      draw_tile(context, history, tiles[i], step, own);
    }
  }
  if (!history.versions.empty() && box.height() >= least_version_height)
    VersionRows(context, history, step).draw(names, box, pitch);
}

}  // namespace gridscope
