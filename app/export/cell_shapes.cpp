#include "app/export/cell_shapes.hpp"

#include <map>

#include "app/draw/cell_look.hpp"

namespace gridscope {
namespace {

/// A run is the cells [left, right) × [top, bottom). They touch and have one code.
struct Run {
  CellCode code;
  std::size_t left, right, top, bottom;
};

bool touches_previous(const std::vector<Interval>& intervals, std::size_t i) {
  return i > 0 && intervals[i].from - intervals[i - 1].to < 1e-3;
}

/// `extra_hues` are added to every cell, which makes neighbouring blocks alike.
std::vector<Run> runs_of(const Cells& cells, const LatticeLook& look, CellCode extra_hues) {
  const std::size_t width = cells.columns.size();
  const bool merge = !look.apart;
  const auto code_at = [&](std::size_t x, std::size_t y) -> CellCode {
    const CellCode code = cells.codes[y * width + x];
    return code == 0 ? 0 : visible_code(code | extra_hues);
  };
  std::vector<Run> runs;
  // Each column has the number of the last run that starts in it.
  std::vector<std::size_t> above(width, std::numeric_limits<std::size_t>::max());
  for (std::size_t y = 0; y < cells.rows.size(); ++y) {
    for (std::size_t x = 0, end = 0; x < width; x = end) {
      const CellCode code = code_at(x, y);
      for (end = x + 1; merge && end < width && touches_previous(cells.columns, end) && code_at(end, y) == code;) ++end;
      if (code == 0) continue;
      Run* const last = merge && above[x] < runs.size() && touches_previous(cells.rows, y) ? &runs[above[x]] : nullptr;
      if (last != nullptr && last->bottom == y && last->right == end && last->code == code) {
        ++last->bottom;
      } else {
        above[x] = runs.size();
        runs.push_back({code, x, end, y, y + 1});
      }
    }
  }
  return runs;
}

class CellPainter {
 public:
  CellPainter(const Cells& cells, const Theme& theme, Surface& surface)
      : cells_(cells), theme_(theme), surface_(surface), look_(cells) {}

  void draw(std::size_t most_runs) && {
    std::vector<Run> runs = runs_of(cells_, look_, 0);
    if (runs.size() > most_runs && !look_.apart) runs = runs_of(cells_, look_, cell::any_hue);
    for (const Run& run : runs) draw_run(run);
    for (const auto& [key, outlines] : batches_) surface_.draw(outlines);
  }

 private:
  /// The layers are drawn in this order.
  enum class Layer : std::uint8_t { fill, pattern, dots, rule, mark, wedge };

  void add(Layer layer, const Colour& colour, double width, std::vector<Point> points) {
    const Colour lit = mix(opaque(0), colour, cells_.light);
    Outlines& batch = batches_[{layer, lit.rgb}];
    batch.closed = width == 0;
    (batch.closed ? batch.fill : batch.stroke.colour) = lit;
    batch.stroke.width = width;
    batch.dot_spacing = layer == Layer::dots ? look_.dot_spacing : 0;
    for (Point& point : points) point = cells_.origin + cells_.across * point.x + cells_.down * point.y;
    batch.paths.push_back(std::move(points));
  }

  void add_box(Layer layer, const Colour& colour, const Box& box) { add(layer, colour, 0, corners_of(box)); }

  Box box_of(std::size_t left, std::size_t right, std::size_t top, std::size_t bottom) const {
    const Box box{cells_.columns[left].from, cells_.rows[top].from, cells_.columns[right - 1].to,
                  cells_.rows[bottom - 1].to};
    return look_.apart ? box.grown(-look_.gap / 2) : box;
  }

  void draw_run(const Run& run) {
    const Box box = box_of(run.left, run.right, run.top, run.bottom);
    const CellLook look = look_.of(run.code, theme_);
    if (look_.apart) {
      const Box placed = Box::around(box.centre() + cells_.origin, box.width(), box.height());
      surface_.draw(Rect{placed, look.fill, {look.outline, look_.outline_width}, look_.radius});
    } else {
      // A little overlap keeps viewers from showing seams between neighbours.
      add_box(Layer::fill, look.fill, cells_.style == CellStyle::field ? box.grown(0.15) : box);
      draw_rules(run, box, look_.gap > 0 ? Stroke{theme_.paper, look_.gap} : Stroke{look.outline, look_.outline_width});
    }
    const Box inner = look_.apart ? box.grown(-1) : box;
    if ((look.marks & cell_mark::rising_lines) != 0) hatch(inner, 1, look.pattern);
    if ((look.marks & cell_mark::falling_lines) != 0) hatch(inner, -1, look.pattern);
    if ((look.marks & cell_mark::dots) != 0)
      level_lines(inner.grown(-std::min(look_.side / 4, 2.0)), Layer::dots, look.pattern, look_.dot_spacing,
                  LatticeLook::dot_width);
    if (look_.marks_repeat) return draw_repeated_marks(look.marks, box);
    for (std::size_t y = run.top; y < run.bottom; ++y) {
      for (std::size_t x = run.left; x < run.right; ++x) draw_marks(look.marks, box_of(x, x + 1, y, y + 1));
    }
  }

  void draw_rules(const Run& run, const Box& box, const Stroke& stroke) {
    if (stroke.width == 0) return;
    for (std::size_t x = run.left; x <= run.right; ++x) {
      const double at = x < run.right ? cells_.columns[x].from : box.right;
      add(Layer::rule, stroke.colour, stroke.width, {{at, box.top}, {at, box.bottom}});
    }
    for (std::size_t y = run.top; y <= run.bottom; ++y) {
      const double at = y < run.bottom ? cells_.rows[y].from : box.bottom;
      add(Layer::rule, stroke.colour, stroke.width, {{box.left, at}, {box.right, at}});
    }
  }

  /// Draws the lines on which x + slope * y is a multiple of the period, so they continue from one run to the next.
  void hatch(const Box& box, double slope, const Colour& colour) {
    const double low = box.left + std::min(slope * box.top, slope * box.bottom);
    const double high = box.right + std::max(slope * box.top, slope * box.bottom);
    for (auto k = static_cast<Count>(std::ceil(low / look_.period)); real(k) * look_.period < high; ++k) {
      const double sum = real(k) * look_.period;
      const auto at = [&](double y) {
        const double x = std::clamp(sum - slope * y, box.left, box.right);
        return Point{x, (sum - x) * slope};
      };
      add(Layer::pattern, colour, LatticeLook::pen_width, {at(box.top), at(box.bottom)});
    }
  }

  /// Draws at least one line, however thin the box is.
  void level_lines(const Box& box, Layer layer, const Colour& colour, double spacing, double width) {
    const auto count = std::max<Count>(std::lround(box.height() / spacing), 1);
    for (Count i = 0; i < count; ++i) {
      const double y = box.top + box.height() * (real(i) + 0.5) / real(count);
      add(layer, colour, width, {{box.left, y}, {box.right, y}});
    }
  }

  void wedge(const Point& corner, double side) {
    add(Layer::wedge, theme_.illegal.strong, 0, {corner - Point{side, 0}, corner, corner + Point{0, side}});
  }

  void draw_repeated_marks(unsigned marks, const Box& box) {
    constexpr double most_wedges = 1500;
    if ((marks & cell_mark::underline) != 0)
      level_lines(box, Layer::mark, theme_.illegal.strong, look_.period, look_.underline_height);
    if ((marks & cell_mark::wedge) == 0) return;
    const double spacing = std::max(look_.period, std::sqrt(box.width() * box.height() / most_wedges));
    for (Count row = 0; real(row) * spacing < box.height(); ++row) {
      for (Count column = 0; real(column) * spacing < box.width(); ++column) {
        const Point corner{box.right - real(column) * spacing, box.top + real(row) * spacing};
        wedge(corner, std::min({look_.wedge_side, corner.x - box.left, box.bottom - corner.y}));
      }
    }
  }

  void draw_marks(unsigned marks, const Box& box) {
    const Colour colour = theme_.illegal.strong;
    if ((marks & cell_mark::cross) != 0) {
      const double arm = look_.cross_arm;
      const double inset = look_.cross_inset;
      const Point at = inset > 0 ? Point{box.left + inset, box.bottom - inset} : box.centre();
      for (const double side : {-arm, arm})
        add(Layer::mark, colour, LatticeLook::pen_width, {at - Point{arm, side}, at + Point{arm, side}});
    }
    if ((marks & cell_mark::wedge) != 0) wedge({box.right, box.top}, look_.wedge_side);
    if ((marks & cell_mark::underline) != 0)
      add_box(Layer::wedge, colour, {box.left + 0.6, box.bottom - look_.underline_height, box.right - 0.6, box.bottom});
  }

  const Cells& cells_;
  const Theme& theme_;
  Surface& surface_;
  LatticeLook look_;
  std::map<std::pair<Layer, std::uint32_t>, Outlines> batches_;
};

}  // namespace

void draw_cells(const Cells& cells, const Theme& theme, std::size_t most_runs, Surface& surface) {
  if (!cells.codes.empty()) CellPainter(cells, theme, surface).draw(most_runs);
}

}  // namespace gridscope
