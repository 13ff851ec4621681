#include <fmt/format.h>

#include "app/draw/unicode.hpp"
#include "app/export/carried_scene.hpp"
#include "app/export/formats.hpp"
#include "app/export/markup.hpp"

namespace gridscope {
namespace {

std::string paint_of(std::string_view name, const Colour& colour) {
  if (colour.alpha == 0) return name == "fill" ? R"( fill="none")" : "";
  return fmt::format(R"( {}="#{:06x}"{})", name, colour.rgb,
                     colour.alpha < 1 ? fmt::format(R"( {}-opacity="{}")", name, colour.alpha) : "");
}

std::string paint_of(const Colour& fill, const Stroke& stroke) {
  return paint_of("fill", fill) + paint_of("stroke", stroke.colour) +
         (stroke.colour.alpha > 0 ? fmt::format(R"( stroke-width="{}")", short_number(stroke.width)) : "");
}

std::string place_of(const Box& box) {
  return fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", short_number(box.left), short_number(box.top),
                     short_number(box.width()), short_number(box.height()));
}

std::string pair_of(const Point& point) { return short_number(point.x) + " " + short_number(point.y); }

std::string transform_to(const Point& start, int degrees) {
  return fmt::format("transform=\"translate({}){}\"", pair_of(start),
                     degrees == 0 ? "" : fmt::format(" rotate({})", degrees));
}

class SvgSurface final : public Surface {
 public:
  explicit SvgSurface(ImageFormat images) : images_(images) {}

  std::string body;

  void draw(const Rect& rect) override {
    body += fmt::format("<rect {} rx=\"{}\"{}/>\n", place_of(rect.box), short_number(rect.radius),
                        paint_of(rect.fill, rect.stroke));
  }

  void draw(const Outlines& outlines) override {
    body += "<path d=\"";
    for (const std::vector<Point>& path : outlines.paths) {
      for (std::size_t i = 0; i < path.size(); ++i) {
        const std::string x = short_number(path[i].x);
        const std::string y = short_number(path[i].y);
        body += i == 0                       ? fmt::format("M{} {}", x, y)
                : path[i].y == path[i - 1].y ? "H" + x
                : path[i].x == path[i - 1].x ? "V" + y
                                             : fmt::format("L{} {}", x, y);
      }
      body += outlines.closed ? "z" : "";
    }
    body += '"' + paint_of(outlines.fill, outlines.stroke);
    if (const auto dashes = outlines.dashes())
      body += fmt::format(R"( stroke-dasharray="{} {}")", short_number(dashes->first), short_number(dashes->second));
    body += outlines.dot_spacing > 0 ? " stroke-linecap=\"round\"/>\n" : "/>\n";
  }

  void draw(const Image& image) override {
    const std::string file = images_.encode(*image.raster);
    body += fmt::format(
        "<image {} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\" "
        "href=\"data:{};base64,{}\"/>\n",
        place_of(image.box), images_.media_type, base64_of(file));
  }

  /// The length is stated, so that another font takes up the same room.
  void draw(const Text& text, const Point& start, double length) override {
    body +=
        fmt::format(R"(<text {} font-size="{}" textLength="{}" lengthAdjust="spacingAndGlyphs">)",
                    transform_to(start, text.upright ? -90 : 0), short_number(text.size + 0.005), short_number(length));
    constexpr std::array classes = {"s", "s b", "m", "m b"};
    for (const Span& span : text.spans) {
      body += fmt::format(R"(<tspan class="{}"{}>{}</tspan>)", classes[static_cast<std::size_t>(span.font)],
                          paint_of("fill", span.colour), markup_text(span.text));
    }
    body += "</text>\n";
  }

  /// The reader may lack the font, so the glyphs are outlines. Invisible text over them can be searched and copied.
  void draw(const PlacedText& text) override {
    constexpr std::array commands = {'M', 'L', 'C'};
    body += fmt::format("<path {} d=\"", transform_to(text.start, text.upright ? -90 : 0));
    for (const Cluster& cluster : text.shaped.clusters) {
      for (const Glyph& glyph : cluster.glyphs) {
        for (const auto& [kind, points] : cluster.typeface->outline(glyph.index)) {
          body += commands[static_cast<std::size_t>(kind)];
          for (const Point& point : points) body += pair_of((glyph.at + point) * text.size) + " ";
        }
      }
    }
    body += fmt::format("\"{}/>\n", paint_of("fill", text.span.colour));
    draw(Text{.spans = {{text.span.text, text.span.font}}, .size = text.size, .upright = text.upright}, text.start,
         text.shaped.width * text.size);
  }

  /// A clip is named by its place, so that two figures in one web page cannot use each other's clips.
  void begin_clip(const Box& box) override {
    const std::string id =
        fmt::format("gridscope-{:.0f}-{:.0f}-{:.0f}-{:.0f}-{}", box.left, box.top, box.right, box.bottom, clips_++);
    body +=
        fmt::format("<clipPath id=\"{0}\"><rect {1}/></clipPath>\n<g clip-path=\"url(#{0})\">\n", id, place_of(box));
  }
  void end_clip() override { body += "</g>\n"; }

 private:
  ImageFormat images_;
  int clips_ = 0;
};

}  // namespace

std::string svg_shapes(const Artwork& artwork, ImageFormat images) {
  SvgSurface surface(images);
  paint(artwork, surface);
  return std::move(surface.body);
}

std::string svg_of(const Artwork& artwork) {
  const Page& page = artwork.page;
  const Point points = page.size * page.points_per_unit;
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{}pt" height="{}pt" viewBox="0 0 {} {}" role="img" class="gridscope" xml:space="preserve" stroke-linejoin="round">
<title>{}</title>
<desc>{}</desc>
<metadata><scene xmlns="{}">{}</scene></metadata>
<style>
.gridscope text {{ white-space: pre; font-kerning: none; font-variant-ligatures: none }}
.gridscope .s {{ font-family: 'IBM Plex Sans', Helvetica, Arial, sans-serif }}
.gridscope .m {{ font-family: 'Source Code Pro', Menlo, Consolas, monospace }}
.gridscope .b {{ font-weight: 600 }}
</style>
{}</svg>
)",
                     short_number(points.x), short_number(points.y), short_number(page.size.x),
                     short_number(page.size.y), markup_text(page.caption), markup_text(page.alt_text), scene_namespace,
                     markup_text(artwork.scene), svg_shapes(artwork, {"image/png", png_of_raster}));
}

}  // namespace gridscope
