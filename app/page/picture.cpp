#include "app/page/picture.hpp"

#include "app/export/formats.hpp"
#include "app/figure/pages/comparison.hpp"
#include "app/figure/pages/flow.hpp"

namespace gridscope::page {
namespace {

/// This is the size of the smallest text on an exported figure.
constexpr double smallest_page_text = 10.5;

/// A page has no library for PNG. Every browser reads a BMP, which is a header and then the raster's own pixels.
std::string bmp_of(const Raster& raster) {
  constexpr std::uint32_t header_bytes = 122;
  const std::span pixels = std::as_bytes(std::span(raster.pixels));
  const auto bytes = static_cast<std::uint32_t>(pixels.size());
  // A negative height puts the top row first. The fields after the sizes give one plane of 32 bits, and its masks.
  const std::array<std::uint32_t, 30> header = {header_bytes + bytes,
                                                0,
                                                header_bytes,
                                                108,
                                                static_cast<std::uint32_t>(raster.width),
                                                static_cast<std::uint32_t>(-raster.height),
                                                32 << 16 | 1,
                                                3,
                                                bytes,
                                                0,
                                                0,
                                                0,
                                                0,
                                                0xff0000,
                                                0xff00,
                                                0xff,
                                                0xff000000,
                                                0x73524742};
  return std::string("BM")
      .append(reinterpret_cast<const char*>(header.data()), sizeof header)
      .append(reinterpret_cast<const char*>(pixels.data()), pixels.size());
}

double most_height(const Room& room, const FigureData& figure_data, const View& view, bool compares) {
  constexpr double least_height = 400;
  constexpr double least_height_of_pair = 600;
  constexpr double legend_room = 40;
  constexpr double line_height = 20;
  if (!room.height) return std::numeric_limits<double>::max();
  // An explanation has a title, a formula for each axis and one for the index, a verdict, and its margins.
  const int rank = figure_data.launch().data.rank;
  const int lines = view_type(view.kind).explains == Explains::accesses ? 4 + (rank == 1 ? 1 : rank + 1) : 0;
  return std::max(*room.height - legend_room - lines * line_height, compares ? least_height_of_pair : least_height);
}

}  // namespace

Picture::Picture(FigureData own, const FigureData* compared, View chosen, const Room& room, const Fonts& fonts,
                 const Theme& colours)
    : figure_data(std::move(own)),
      pinned(compared != nullptr ? std::optional(*compared) : std::nullopt),
      theme(colours),
      view_(std::move(chosen)) {
  constexpr double margin = 3;
  ViewContext context{
      figure_data, view_, layout_, Pen(layout_.figure, fonts, theme), Medium::page, row_label_width_on(room.width)};
  context.pen.smallest_text = smallest_page_text;
  Box box{margin, margin, room.width - margin, 0};
  view_.held = arrangement_on(box.width(), figure_data);
  box.bottom = box.top + std::min(body_height(figure_data, pinned_data(), view_, box.width()),
                                  most_height(room, figure_data, view_, pinned.has_value()));
  draw_body(context, pinned_data(), box);
  box.top = box.bottom = bottom_of(layout_.figure, fonts) + part_gap / 2;
  const Legend legend = view_legend(context.pen, figure_data, pinned_data(), view_);
  if (view_.panels.legend.value_or(true) && !legend.empty()) {
    Figure scratch;
    Pen measuring = context.pen.on(scratch);
    box.bottom += draw_legend(measuring, legend, box);
    draw_legend(context.pen, legend, box);
  }
  size_ = {room.width, std::ceil(box.bottom + margin)};
}

View Picture::shown_view() const { return paired_views(figure_data, pinned_data(), view_).current; }

std::optional<Item> Picture::item_at(const Point& at) const {
  const Panel* panel = layout_.panel_at(at);
  return panel != nullptr ? panel->pick(at) : std::nullopt;
}

std::string shapes_of(Figure figure, const Fonts& fonts, const Theme& theme) {
  const FigureStyle style{.theme = &theme == &dark_theme ? ThemeName::dark : ThemeName::light, .transparent = true};
  return svg_shapes({Page{std::move(figure)}, style, fonts}, {"image/bmp", bmp_of});
}

}  // namespace gridscope::page
