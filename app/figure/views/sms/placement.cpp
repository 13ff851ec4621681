#include "app/figure/views/sms/placement.hpp"

#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"
#include "app/figure/parts/columns.hpp"
#include "app/figure/views.hpp"

namespace gridscope {
namespace {

/// This panel takes the pointer for blocks. Pointing at a block picks its first thread.
class BlockPanel final : public Panel {
 public:
  using BlockAt = std::function<Count(const Point&)>;
  using BoxOf = std::function<Box(Count)>;

  /// Where there is no block, `block_at` returns a number that no block has, and `box_of` returns an empty box.
  BlockPanel(const Box& area, const Launch& launch, BlockAt block_at, BoxOf box_of)
      : Panel(area),
        blocks_(launch.blocks()),
        block_size_(launch.block_size()),
        block_at_(std::move(block_at)),
        box_of_(std::move(box_of)) {}

  std::optional<Item> pick(const Point& at) const override {
    const Count block = box.contains(at) ? block_at_(at) : -1;
    return block >= 0 && block < blocks_ ? std::optional(Item{Item::Kind::thread, block * block_size_}) : std::nullopt;
  }

  std::vector<Point> outline(const Item& item) const override {
    const Box own = item.kind == Item::Kind::thread ? box_of_(item.number / block_size_) : Box();
    return own == Box() ? std::vector<Point>() : corners_of(own);
  }

 private:
  Count blocks_;
  Count block_size_;
  BlockAt block_at_;
  BoxOf box_of_;
};

void draw_wave(ViewContext& context, const Schedule& schedule, Count wave, const Columns& sms, const Interval& rows) {
  Pen& pen = context.pen;
  const Launch& launch = context.figure_data.launch();
  const Count slots = schedule.occupancy.blocks;
  const Count first = wave * schedule.capacity();
  const double height = rows.length() / real(slots);
  std::vector<CellCode> codes(schedule.capacity(), cell::filtered);
  std::fill_n(codes.begin(), std::min(schedule.capacity(), launch.blocks() - first), cell::hue(wave));
  draw_cell_rows(pen, sms, rows, codes, CellStyle::tiles);
  const double size =
      pen.size_to_fit({pen.label(std::to_string(launch.blocks() - 1))}, text_size::label, sms.pitch - cell_padding);
  for (Count slot = 0; height >= 11 && slot < slots; ++slot) {
    Spans numbers;
    for (Count block = first + slot * sms.count; block < std::min(first + (slot + 1) * sms.count, launch.blocks());
         ++block)
      numbers.push_back({std::to_string(block), Font::mono, pen.theme.ink});
    write_in_cells(pen, sms, {rows.from + real(slot) * height, rows.from + real(slot + 1) * height}, numbers, size);
  }
  context.layout.panels.push_back(std::make_unique<BlockPanel>(
      Box{sms.left, rows.from, sms.right(), rows.to}, launch,
      [=](const Point& at) {
        return first + static_cast<Count>((at.y - rows.from) / height) * sms.count +
               static_cast<Count>((at.x - sms.left) / sms.pitch);
      },
      [=](Count block) {
        const Count slot = (block - first) / sms.count;
        const double top = rows.from + real(slot) * height;
        return block < first || slot >= slots ? Box() : sms.box((block - first) % sms.count, {top, top + height});
      }));
}

/// If there are many waves, those in the middle are left out.
void draw_waves(ViewContext& context, const Schedule& schedule, const Box& names, Box box) {
  constexpr double gap = 7;
  constexpr double fold_height = 24;
  Pen& pen = context.pen;
  const Count waves = ceil_div(context.figure_data.launch().blocks(), schedule.capacity());
  const double least = std::clamp(real(schedule.occupancy.blocks) * 5, 24.0, 64.0) + gap;
  const bool folds = real(waves) * least > box.height() && waves > 3;
  const Count shown = folds ? std::clamp<Count>(static_cast<Count>((box.height() - fold_height) / least), 2,
                                                std::min<Count>(waves - 2, 6))
                            : waves;
  const double height = std::min((box.height() + gap - (folds ? fold_height : 0)) / real(shown),
                                 real(schedule.occupancy.blocks) * 160 + gap);
  const Columns sms = Columns::in(box, schedule.card.sms);
  const Count ahead = folds ? shown / 2 : shown;
  for (Count i = 0; i < shown; ++i) {
    if (i == ahead) {
      pen.text({fmt::format("… {} …", counted(waves - shown, "more full wave")), Font::sans, pen.theme.muted},
               box.cut_top(fold_height).centre() - Point{0, gap / 2}, text_size::label, Align::centre);
    }
    const Count wave = i < ahead ? i : waves - shown + i;
    const Box band = box.cut_top(height);
    draw_wave(context, schedule, wave, sms, {band.top, band.bottom - gap});
    const std::vector<std::string> texts = {"wave " + grouped(wave + 1), grouped(wave + 1)};
    const std::string text = pen.first_fitting(texts, Font::mono, 11, names.width() - 10);
    name_row(pen, {names.left, band.top, names.right, band.bottom - gap},
             pen.label(text.empty() ? wave + 1 == waves ? "last" : "" : text), text_size::index);
  }
}

std::string cycles_text(double cycles) {
  return cycles < 1e4   ? fmt::format("{:.0f}", cycles)
         : cycles < 1e6 ? fmt::format("{:.0f}k", cycles / 1e3)
                        : fmt::format("{:.3g}M", cycles / 1e6);
}

void draw_timeline(ViewContext& context, const Timeline& timeline, const Box& names, const Box& box) {
  Pen& pen = context.pen;
  const Columns sms = Columns::in(box, timeline.sms);
  const double inner = sms.pitch - std::min(sms.pitch * 0.16, 3.0);
  // Slots that would be too thin share one strip, which is pale unless all of them are taken.
  const Count together =
      ceil_div(timeline.slots, std::clamp<Count>(static_cast<Count>(inner / 1.5), 1, timeline.slots));
  const Count strips = ceil_div(timeline.slots, together);
  const double width = inner / real(strips);
  const double height = box.height() / Timeline::rows;
  Cells cells{.style = CellStyle::field};
  for (Count sm = 0; sm < sms.count; ++sm) {
    const double left = sms.box(sm, {}).left;
    pen.add(Rect{.box = {left, box.top, left + inner, box.bottom}, .fill = pen.theme.panel});
    for (Count strip = 0; strip < strips; ++strip)
      cells.columns.push_back({left + real(strip) * width, left + real(strip + 1) * width});
  }
  const bool shows_waves = context.figure_data.launch().blocks() <= 40 * sms.count * timeline.slots;
  for (Count row = 0; row < Timeline::rows; ++row) {
    cells.rows.push_back({box.top + real(row) * height, box.top + real(row + 1) * height});
    for (Count column = 0; column < std::ssize(cells.columns); ++column) {
      const Count first = column % strips * together;
      CellCode hue = 0;
      CellCode pale = 0;
      for (Count slot = first; slot < std::min<Count>(first + together, timeline.slots); ++slot) {
        const Count block = timeline.occupant(row, column / strips, slot);
        if (block < 0) pale = cell::read_only;
        if (block >= 0 && hue == 0) hue = cell::hue(shows_waves ? timeline.stays[block].wave : 0);
      }
      cells.codes.push_back(hue == 0 ? 0 : hue | pale);
    }
  }
  pen.add(std::move(cells));
  const auto y_of = [box, cycles = timeline.cycles](double time) { return box.top + time / cycles * box.height(); };
  const auto box_of = [=, &timeline](Count block) {
    const Timeline::Stay& stay = timeline.stays[block];
    const double left = sms.box(stay.sm, {}).left + inner * stay.slot / timeline.slots;
    return Box{left, y_of(stay.start), left + inner / timeline.slots, y_of(stay.end)};
  };
  // A few thin blocks would be lost among the free slots.
  for (Count block = 0; std::ssize(timeline.stays) <= sms.count && block < std::ssize(timeline.stays); ++block)
    pen.add(Rect{box_of(block), pen.theme.hues[0].pale, {pen.theme.hues[0].strong, 1.2}});
  for (const double share : {0.0, 0.5, 1.0}) {
    const double y = std::clamp(y_of(share * timeline.cycles), box.top + 5, box.bottom - 5);
    name_row(pen, {names.left, y, names.right, y},
             pen.label(cycles_text(share * timeline.cycles) + (share == 0 && names.width() > 70 ? " cycles" : "")), 12);
  }
  pen.line({box.left, y_of(timeline.last_start)}, {box.right, y_of(timeline.last_start)}, {pen.theme.ink, 1.2, true});
  // The figure's data owns the timeline, and outlives the layout.
  context.layout.panels.push_back(std::make_unique<BlockPanel>(
      box, context.figure_data.launch(),
      [=, &timeline](const Point& at) {
        const auto sm = std::min(static_cast<Count>((at.x - box.left) / sms.pitch), sms.count - 1);
        const auto slot = static_cast<Count>((at.x - sms.box(sm, {}).left) / inner * timeline.slots);
        return timeline.occupant(std::min(static_cast<Count>((at.y - box.top) / height), Timeline::rows - 1), sm,
                                 std::clamp<Count>(slot, 0, timeline.slots - 1));
      },
      box_of));
}

std::string placement_text(const Launch& launch, const Schedule& schedule, Count block) {
  if (schedule.measured) {
    const Timeline::Stay& stay = schedule.measured->stays[block];
    return fmt::format("{} ran on SM {} for {}", block_name(launch, block), stay.sm,
                       counted(std::lround(stay.end - stay.start), "cycle"));
  }
  return fmt::format("{} is on SM {} in wave {}", block_name(launch, block), block % schedule.card.sms,
                     grouped(block / schedule.capacity() + 1));
}

}  // namespace

void draw_placement(ViewContext& context, const Schedule& schedule, Box box) {
  Pen& pen = context.pen;
  const Launch& launch = context.figure_data.launch();
  const std::string chosen =
      placement_text(launch, schedule, launch.block_of(subject_of(context.figure_data, context.view)));
  const std::string how = schedule.measured ? "the last block starts at the dashed line" : "time runs down";
  pen.heading(box.cut_top(tight_heading_height), schedule.measured ? "Measured" : "A model",
              {how + "; " + chosen, chosen, how});
  Box names = box.cut_left(box.width() >= wide_view_width ? 84 : 48);
  name_row(pen, names.cut_top(16), pen.label("SM"), text_size::tick);
  number_columns(pen, Columns::in(box, schedule.measured ? schedule.measured->sms : schedule.card.sms), box.top + 8);
  box.top += 19;
  schedule.measured ? draw_timeline(context, *schedule.measured, names, box)
                    : draw_waves(context, schedule, names, box);
}

}  // namespace gridscope
