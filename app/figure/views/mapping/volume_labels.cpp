#include "app/figure/views/mapping/volume_labels.hpp"

#include <fmt/format.h>

#include "app/figure/plane/plane_labels.hpp"

namespace gridscope {
namespace {

constexpr double smallest_label = 9;
constexpr Point compass_size{76, 70};

void draw_compass(Pen& pen, const Solid& solid, const Point& centre) {
  constexpr double arm = 26;
  std::vector<Point> labels;
  for (int axis = 0; axis < axes; ++axis) {
    const Point way = solid.direction(axis);
    if (way.length() < 0.3) continue;
    pen.arrow({centre, centre + way * arm}, {pen.theme.muted, 1.2}, 6);
    const Point at = centre + way * (arm + 8 / way.length());
    if (std::ranges::any_of(labels, [&](const Point& other) { return (other - at).length() < 12; })) continue;
    pen.text(pen.label({axis_name(axis)}), at, text_size::index, Align::centre);
    labels.push_back(at);
  }
}

/// The compass goes in the first corner that the solid leaves free.
Box compass_box(const Panel& panel) {
  if (panel.box.height() < compass_size.y) return {};
  const Box centres =
      Box::around(panel.box.centre(), panel.box.width() - compass_size.x, panel.box.height() - compass_size.y);
  for (const Point& centre : centres.corners()) {
    const auto is_free = [&](const Point& at) { return !panel.pick(at); };
    if (std::ranges::all_of(Box::around(centre, 36, 44).corners(), is_free))
      return Box::around(centre, compass_size.x, compass_size.y);
  }
  return {};
}

/// Returns whether all of `box` is in view and over `item`, or over nothing if that is empty.
bool lies_on(const Panel& panel, const Box& compass, const Box& box, const std::optional<Item>& item) {
  return box.within(panel.box) == box && box.within(compass.grown(8)).empty() &&
         std::ranges::all_of(box.corners(), [&](const Point& corner) { return panel.pick(corner) == item; });
}

void label_blocks(ViewContext& context, const Solid& solid, const Panel& panel, const Box& compass) {
  const Tiling& tiling = context.figure_data.planes->threads.tiling;
  const Point width = solid.step(0) * real(tiling.tile.x);
  const double pitch = std::abs((solid.corner_of({tiling.tile.x, 0, 0}) - solid.corner_of({0, 0, 0})).x);
  const double length =
      context.pen.mono_width(fmt::format("blockIdx.x = {}", tiling.tiles.x - 1).size(), text_size::index);
  if (length + 6 > pitch) return;
  // The labels go under the lower of the bottom's two edges along x.
  const bool back_is_lower = solid.step(2).y > 0;
  for (Count block = 0; block < tiling.tiles.x; ++block) {
    const Dim3 cell{block * tiling.tile.x, tiling.size().y - 1, back_is_lower ? tiling.size().z - 1 : 0};
    const Point middle = solid.corner_of(cell) + solid.step(1) + solid.step(2) * (back_is_lower ? 1 : 0) + width * 0.5;
    const Point at = middle + Point{0, std::abs(width.y / width.x) * length / 2 + 9};
    if (!lies_on(panel, compass, Box::around(at, length, text_size::index * Fonts::cap_height), std::nullopt)) continue;
    context.pen.text(context.pen.label(fmt::format("blockIdx.x = {}", block)), at, text_size::index, Align::centre);
  }
}

void label_faces(ViewContext& context, const Solid& solid, const Panel& panel, const Box& compass) {
  const Tiling& tiling = context.figure_data.planes->threads.tiling;
  const auto area_of = [&](int normal) {
    return std::abs(cross(solid.step((normal + 1) % axes), solid.step((normal + 2) % axes)));
  };
  const int facing = std::ranges::max({0, 1, 2}, {}, area_of);
  const double side = std::sqrt(area_of(facing));
  const std::size_t characters = longest_thread_label(context);
  const double size = std::min(side * 0.72 / context.pen.mono_width(characters, 1), std::max(11.0, side * 0.25));
  if (size < smallest_label) return;
  for (const Face& face : solid.faces()) {
    const std::optional<Box> steps = face.normal == facing ? solid.steps_within(face, panel.box) : std::nullopt;
    if (!steps) continue;
    for (auto v = static_cast<Count>(steps->top); real(v) < steps->bottom; ++v) {
      for (auto u = static_cast<Count>(steps->left); real(u) < steps->right; ++u) {
        const Point at =
            face.corner + solid.step(face.along[0]) * (real(u) + 0.5) + solid.step(face.along[1]) * (real(v) + 0.5);
        const Item item{Item::Kind::thread, tiling.number_at(face.cell(u, v))};
        if (!lies_on(panel, compass,
                     Box::around(at, context.pen.mono_width(characters, size), size * Fonts::cap_height), item))
          continue;
        context.layout.wanted_blocks.push_back(context.figure_data.launch().block_of(item.number));
        context.pen.text({label_of(context, item), Font::mono, context.pen.theme.ink}, at, size, Align::centre);
      }
    }
  }
}

}  // namespace

void label_volume(ViewContext& context, const Solid& solid, const Panel& panel) {
  const Box compass = compass_box(panel);
  if (!compass.empty()) draw_compass(context.pen, solid, compass.centre());
  label_blocks(context, solid, panel, compass);
  label_faces(context, solid, panel, compass);
}

}  // namespace gridscope
