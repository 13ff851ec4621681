#include "app/export/cell_shapes.hpp"

#include <bit>
#include <map>

namespace gridscope {
namespace {

/// Cells [left, right) × [top, bottom) that touch and have one code.
struct Run {
  CellCode code;
  std::size_t left, right, top, bottom;
};

bool touches_previous(const std::vector<Interval>& intervals, std::size_t i) {
  return i > 0 && intervals[i].from - intervals[i - 1].to < 1e-3;
}

std::vector<Run> runs_of(const Cells& cells, bool merge, CellCode extra_hues) {
  const std::size_t width = cells.columns.size();
  const auto code_at = [&](std::size_t x, std::size_t y) -> CellCode {
    const CellCode code = cells.codes[y * width + x];
    // Which hues lie under a pattern, or make up a mix, changes nothing that is drawn.
    if ((code & (cell::illegal | cell::filtered | cell::unwritten | cell::divergent)) != 0)
      return code & ~(cell::any_hue | cell::read_only);
    return std::popcount<unsigned>((code | extra_hues) & cell::any_hue) > 1 && code != 0 ? code | cell::any_hue : code;
  };
  std::vector<Run> runs;
  // For each column, the last run that starts there.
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

Colour mix(const Colour& a, const Colour& b, double share, double light = 1) {
  const auto part = [&](int from, int to) {
    return static_cast<std::uint32_t>(std::lround(std::lerp(from, to, share) * light));
  };
  return opaque(part(a.red(), b.red()) << 16 | part(a.green(), b.green()) << 8 | part(a.blue(), b.blue()));
}

class CellPainter {
 public:
  CellPainter(const Cells& cells, const Theme& theme, Surface& surface)
      : cells_(cells),
        theme_(theme),
        surface_(surface),
        shorter_(cells.style == CellStyle::field ? 2 : cells.shorter_side()),
        roomy_(std::clamp((shorter_ - 4) / 7, 0.0, 1.0)),
        apart_(cells.style == CellStyle::keys || (cells.style == CellStyle::tiles && shorter_ >= 13)) {}

  void draw(std::size_t most_runs) && {
    std::vector<Run> runs = runs_of(cells_, !apart_, 0);
    if (runs.size() > most_runs && !apart_) runs = runs_of(cells_, true, cell::any_hue);
    for (const Run& run : runs) draw_run(run);
    for (const auto& [key, outlines] : batches_) surface_.draw(outlines);
  }

 private:
  /// In the order of drawing.
  enum class Layer : std::uint8_t { fill, pattern, dots, rule, mark, wedge };

  void add(Layer layer, const Colour& colour, double width, std::vector<Point> points) {
    const Colour lit = mix(colour, colour, 0, cells_.light);
    Outlines& batch = batches_[{layer, lit.rgb}];
    batch.closed = width == 0;
    (batch.closed ? batch.fill : batch.stroke.colour) = lit;
    batch.stroke.width = width;
    batch.dot_spacing = layer == Layer::dots ? period() * 0.75 : 0;
    for (Point& point : points) point = cells_.origin + cells_.across * point.x + cells_.down * point.y;
    batch.paths.push_back(std::move(points));
  }

  void add_box(Layer layer, const Colour& colour, const Box& box) {
    const std::array<Point, 4> corners = box.corners();
    add(layer, colour, 0, {corners.begin(), corners.end()});
  }

  double period() const { return shorter_ >= 18 ? 8 : 6; }

  Swatch swatch_of(CellCode code) const {
    if ((code & cell::illegal) != 0)
      return {mix(theme_.illegal.pale, theme_.illegal.strong, 0.2 * (1 - roomy_)), theme_.illegal.strong};
    if ((code & cell::divergent) != 0) {
      const bool pale = (code & cell::filtered) != 0 && cells_.style != CellStyle::field;
      return {mix(theme_.unwritten.pale, theme_.unwritten.strong, pale ? 0.12 : std::lerp(0.55, 0.38, roomy_)),
              theme_.unwritten.strong};
    }
    if ((code & cell::filtered) != 0)
      return {mix(theme_.filtered.pale, theme_.hatch, 0.2 * (1 - roomy_)), theme_.hatch};
    if ((code & cell::unwritten) != 0) return theme_.unwritten;
    const auto& hues = theme_.hues;
    const auto blend = [&](Colour Swatch::* part) {
      return mix(mix(hues[0].*part, hues[1].*part, 0.5), mix(hues[2].*part, hues[3].*part, 0.5), 0.5);
    };
    const bool mixed = (code & cell::any_hue) == cell::any_hue;
    const Swatch hue =
        mixed ? Swatch{blend(&Swatch::pale), blend(&Swatch::strong)} : hues[std::countr_zero(code) % hue_count];
    const Colour fill = mix(hue.pale, hue.strong, (cells_.style == CellStyle::joined ? 0.06 : 0.17) * (1 - roomy_));
    return {(code & cell::read_only) != 0 ? mix(fill, theme_.paper, std::lerp(0.45, 0.72, roomy_)) : fill, hue.strong};
  }

  Box box_of(std::size_t left, std::size_t right, std::size_t top, std::size_t bottom) const {
    const Box box{cells_.columns[left].from, cells_.rows[top].from, cells_.columns[right - 1].to,
                  cells_.rows[bottom - 1].to};
    return apart_ ? box.grown(-std::clamp(shorter_ * 0.04, 0.6, 1.5)) : box;
  }

  void draw_run(const Run& run) {
    const Box box = box_of(run.left, run.right, run.top, run.bottom);
    const auto [fill, line] = swatch_of(run.code);
    const bool hollow = (run.code & cell::read_only) != 0;
    const Colour border = mix(fill, line, hollow ? 0.42 : 0.6);
    if (apart_) {
      const bool outlined = cells_.style == CellStyle::keys || hollow || (run.code & cell::any_hue) == 0;
      const Box placed = Box::around(box.centre() + cells_.origin, box.width(), box.height());
      surface_.draw(Rect{placed, fill, {outlined ? border : Colour(), 0.9}, std::min(shorter_ * 0.14, 5.0)});
    } else {
      // A little overlap keeps viewers from showing seams between neighbours.
      add_box(Layer::fill, fill, cells_.style == CellStyle::field ? box.grown(0.15) : box);
      if (shorter_ >= 3.5) draw_rules(run, box, cells_.style == CellStyle::joined ? border : theme_.paper);
    }
    const Box inner = apart_ ? box.grown(-1) : box;
    const bool illegal = (run.code & cell::illegal) != 0;
    const double strength = shorter_ >= 18 ? 0.5 : 0.85;
    if (illegal ? shorter_ < 5 : (run.code & cell::filtered) != 0) hatch(inner, 1, mix(fill, line, strength));
    if (illegal && shorter_ < 5) hatch(inner, -1, mix(fill, line, strength));
    if (run.code == cell::unwritten)
      level_lines(inner.grown(-std::min(shorter_ / 4, 2.0)), Layer::dots, mix(fill, line, strength), period() * 0.75,
                  1.7);
    if ((run.code & (cell::illegal | cell::several | cell::stray)) == 0) return;
    if (shorter_ < 5) return draw_patterns(run.code, box);
    for (std::size_t y = run.top; y < run.bottom; ++y) {
      for (std::size_t x = run.left; x < run.right; ++x) draw_marks(run.code, box_of(x, x + 1, y, y + 1));
    }
  }

  void draw_rules(const Run& run, const Box& box, const Colour& colour) {
    for (std::size_t x = run.left; x <= run.right; ++x) {
      const double at = x < run.right ? cells_.columns[x].from : box.right;
      add(Layer::rule, colour, 0.8, {{at, box.top}, {at, box.bottom}});
    }
    for (std::size_t y = run.top; y <= run.bottom; ++y) {
      const double at = y < run.bottom ? cells_.rows[y].from : box.bottom;
      add(Layer::rule, colour, 0.8, {{box.left, at}, {box.right, at}});
    }
  }

  /// Lines on which x + slope * y is a multiple of the period, so that they carry on from one run to the next.
  void hatch(const Box& box, double slope, const Colour& colour) {
    const double low = box.left + std::min(slope * box.top, slope * box.bottom);
    const double high = box.right + std::max(slope * box.top, slope * box.bottom);
    for (auto k = static_cast<Count>(std::ceil(low / period())); real(k) * period() < high; ++k) {
      const double sum = real(k) * period();
      const auto at = [&](double y) {
        const double x = std::clamp(sum - slope * y, box.left, box.right);
        return Point{x, (sum - x) * slope};
      };
      add(Layer::pattern, colour, 1.1, {at(box.top), at(box.bottom)});
    }
  }

  /// At least one, however thin the box.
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

  void draw_patterns(CellCode code, const Box& box) {
    if ((code & cell::stray) != 0) level_lines(box, Layer::mark, theme_.illegal.strong, period(), 1.1);
    if ((code & cell::several) == 0) return;
    const double spacing = std::max(period(), std::sqrt(box.width() * box.height() / 1500));
    for (Count row = 0; real(row) * spacing < box.height(); ++row) {
      for (Count column = 0; real(column) * spacing < box.width(); ++column) {
        const Point corner{box.right - real(column) * spacing, box.top + real(row) * spacing};
        wedge(corner, std::min({4.5, corner.x - box.left, box.bottom - corner.y}));
      }
    }
  }

  void draw_marks(CellCode code, const Box& box) {
    const Colour colour = theme_.illegal.strong;
    if ((code & cell::illegal) != 0) {
      const double arm =
          shorter_ >= 13 ? std::clamp(shorter_ * 0.09, shorter_ >= 17 ? 2.4 : 1.6, 7.0) : shorter_ * 0.22;
      const double inset = arm + std::clamp(shorter_ * 0.1, 1.2, 3.0);
      const Point at = shorter_ >= 13 ? Point{box.left + inset, box.bottom - inset} : box.centre();
      for (const double side : {-arm, arm})
        add(Layer::mark, colour, 1.1, {at - Point{arm, side}, at + Point{arm, side}});
    }
    if ((code & cell::several) != 0)
      wedge({box.right, box.top}, std::clamp(shorter_ * 0.34, std::min(5.5, shorter_ * 0.65), 26.0));
    if ((code & cell::stray) != 0) {
      add_box(Layer::wedge, colour,
              {box.left + 0.6, box.bottom - std::clamp(shorter_ * 0.13, 1.3, 10.0), box.right - 0.6, box.bottom});
    }
  }

  const Cells& cells_;
  const Theme& theme_;
  Surface& surface_;
  double shorter_;
  double roomy_;
  /// Whether each cell is a rounded shape of its own. Such cells are never slanted.
  bool apart_;
  std::map<std::pair<Layer, std::uint32_t>, Outlines> batches_;
};

}  // namespace

void draw_cells(const Cells& cells, const Theme& theme, std::size_t most_runs, Surface& surface) {
  if (!cells.codes.empty()) CellPainter(cells, theme, surface).draw(most_runs);
}

}  // namespace gridscope
