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

}  // namespace

Picture::Picture(FigureData own, const FigureData* compared, View chosen, double width, const Fonts& fonts,
                 const Theme& colours)
    : figure_data(std::move(own)),
      pinned(compared != nullptr ? std::optional(*compared) : std::nullopt),
      theme(colours),
      view_(std::move(chosen)) {
  constexpr double margin = 3;
  ViewContext context{
      figure_data, view_, layout_, Pen(layout_.figure, fonts, theme), Medium::page, row_label_width_on(width)};
  context.pen.smallest_text = smallest_page_text;
  Box box{margin, margin, width - margin, 0};
  view_.held = arrangement_on(box.width(), figure_data);
  box.bottom = box.top + body_height(figure_data, pinned_data(), view_, box.width());
  draw_body(context, pinned_data(), box);
  box.top = box.bottom = bottom_of(layout_.figure, fonts) + part_gap / 2;
  const Legend legend = view_legend(context.pen, figure_data, pinned_data(), view_);
  if (view_.panels.legend.value_or(true) && !legend.empty()) {
    Figure scratch;
    Pen measuring = context.pen.on(scratch);
    box.bottom += draw_legend(measuring, legend, box);
    draw_legend(context.pen, legend, box);
  }
  size_ = {width, std::ceil(box.bottom + margin)};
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
