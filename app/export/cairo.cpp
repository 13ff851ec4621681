// Cairo writes the PNG and PDF formats.

#include <cairo-ft.h>
#include <cairo-pdf.h>
#include <cairo.h>

#include <memory>
#include <numbers>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/draw/unicode.hpp"
#include "app/export/carried_scene.hpp"
#include "app/export/formats.hpp"

namespace gridscope {
namespace {

constexpr double most_pixels = 1e8;
/// Cairo makes no larger image.
constexpr int longest_side = 32'767;

template <class T>
using Handle = std::unique_ptr<T, void (*)(T*)>;

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS) throw Error("The figure cannot be drawn: {}.", cairo_status_to_string(status));
}

cairo_status_t append(void* bytes, const unsigned char* data, unsigned length) {
  static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), length);
  return CAIRO_STATUS_SUCCESS;
}

/// Cairo changes the size of a FreeType face and may cache it for longer than we hold it, so it owns a face of its own.
Handle<cairo_font_face_t> load_face(const FontFile& file) {
  static constexpr cairo_user_data_key_t typeface_key{};
  auto typeface = std::make_unique<Typeface>(file);
  Handle<cairo_font_face_t> handle(cairo_ft_font_face_create_for_ft_face(typeface->handle(), FT_LOAD_NO_HINTING),
                                   cairo_font_face_destroy);
  check(cairo_font_face_set_user_data(handle.get(), &typeface_key, typeface.release(),
                                      [](void* owned) { delete static_cast<Typeface*>(owned); }));
  return handle;
}

/// The surface reads the raster's own pixels.
Handle<cairo_surface_t> surface_of(const Raster& raster) {
  auto* const bytes = reinterpret_cast<unsigned char*>(const_cast<std::uint32_t*>(raster.pixels.data()));
  const auto width = static_cast<int>(raster.width);
  return {cairo_image_surface_create_for_data(bytes, CAIRO_FORMAT_ARGB32, width, static_cast<int>(raster.height),
                                              4 * width),
          cairo_surface_destroy};
}

class CairoSurface final : public Surface {
 public:
  CairoSurface(cairo_surface_t* target, double scale)
      : context_(cairo_create(target), cairo_destroy), cairo_(context_.get()) {
    for (const Font font : all_fonts) own_fonts_.push_back({font_file(font)});
    const Handle<cairo_font_options_t> options(cairo_font_options_create(), cairo_font_options_destroy);
    cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(cairo_, options.get());
    cairo_set_line_join(cairo_, CAIRO_LINE_JOIN_ROUND);
    cairo_scale(cairo_, scale, scale);
  }

  void paint_all(const Artwork& artwork) {
    paint(artwork, *this);
    check(cairo_status(cairo_));
  }

  void draw(const Rect& rect) override {
    const double radius = std::min({rect.radius, rect.box.width() / 2, rect.box.height() / 2});
    double angle = std::numbers::pi;
    for (const Point& corner : rect.box.grown(-radius).corners()) {
      cairo_arc(cairo_, corner.x, corner.y, radius, angle, angle + std::numbers::pi / 2);
      angle += std::numbers::pi / 2;
    }
    cairo_close_path(cairo_);
    finish_path({.fill = rect.fill, .stroke = rect.stroke});
  }

  void draw(const Outlines& outlines) override {
    for (const std::vector<Point>& path : outlines.paths) {
      cairo_new_sub_path(cairo_);
      for (const Point& point : path) cairo_line_to(cairo_, point.x, point.y);
      if (outlines.closed) cairo_close_path(cairo_);
    }
    finish_path(outlines);
  }

  void draw(const Image& image) override {
    const Raster& raster = *image.raster;
    Point shown = image.box.size();
    cairo_user_to_device_distance(cairo_, &shown.x, &shown.y);
    const bool shrinks =
        shown.x < real(raster.width) && cairo_surface_get_type(cairo_get_target(cairo_)) == CAIRO_SURFACE_TYPE_IMAGE;
    cairo_save(cairo_);
    cairo_translate(cairo_, image.box.left, image.box.top);
    cairo_scale(cairo_, image.box.width() / real(raster.width), image.box.height() / real(raster.height));
    cairo_set_source_surface(cairo_, surface_of(raster).get(), 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo_), shrinks ? CAIRO_FILTER_GOOD : CAIRO_FILTER_NEAREST);
    cairo_paint(cairo_);
    cairo_restore(cairo_);
  }

  void draw(const Text& text, const Point& start, double /*length*/) override {
    cairo_save(cairo_);
    cairo_move_to(cairo_, start.x, start.y);
    if (text.upright) cairo_rotate(cairo_, -std::numbers::pi / 2);
    cairo_set_font_size(cairo_, text.size);
    for (const Span& span : text.spans) {
      use(span.colour);
      use(own_fonts_[static_cast<std::size_t>(span.font)]);
      cairo_show_text(cairo_, valid_utf8(span.text).c_str());
    }
    cairo_new_path(cairo_);
    cairo_restore(cairo_);
  }

  void draw(const PlacedText& text) override {
    cairo_save(cairo_);
    cairo_translate(cairo_, text.start.x, text.start.y);
    if (text.upright) cairo_rotate(cairo_, -std::numbers::pi / 2);
    cairo_set_font_size(cairo_, text.size);
    use(text.span.colour);
    for (const Cluster& cluster : text.shaped.clusters) {
      std::vector<cairo_glyph_t> glyphs;
      glyphs.reserve(cluster.glyphs.size());
      for (const auto& [index, at] : cluster.glyphs) glyphs.push_back({index, at.x * text.size, at.y * text.size});
      // With the characters beside the glyphs, the text of a PDF can be searched and copied.
      const cairo_text_cluster_t counts{static_cast<int>(cluster.bytes.end - cluster.bytes.begin),
                                        static_cast<int>(glyphs.size())};
      // Cairo refuses the few characters that Unicode reserves, and those have no glyph.
      const bool missing = glyphs.front().index == 0;
      use(cluster.typeface->file);
      missing ? cairo_show_glyphs(cairo_, glyphs.data(), counts.num_glyphs)
              : cairo_show_text_glyphs(cairo_, &text.shaped.text[cluster.bytes.begin], counts.num_bytes, glyphs.data(),
                                       counts.num_glyphs, &counts, 1, static_cast<cairo_text_cluster_flags_t>(0));
    }
    cairo_restore(cairo_);
  }

  void begin_clip(const Box& box) override {
    cairo_rectangle(cairo_, box.left, box.top, box.width(), box.height());
    cairo_clip(cairo_);
  }
  void end_clip() override { cairo_reset_clip(cairo_); }

 private:
  void use(const Colour& colour) {
    cairo_set_source_rgba(cairo_, colour.red() / 255.0, colour.green() / 255.0, colour.blue() / 255.0, colour.alpha);
  }

  void use(const FontFile& file) {
    if (!faces_.contains(file)) faces_.emplace(file, load_face(file));
    cairo_set_font_face(cairo_, faces_.at(file).get());
  }

  void finish_path(const Outlines& how) {
    use(how.fill);
    if (how.fill.alpha > 0) cairo_fill_preserve(cairo_);
    const auto [dash, space] = how.dashes().value_or(std::pair(0.0, 0.0));
    const std::array pattern = {dash, space};
    cairo_set_dash(cairo_, pattern.data(), space > 0 ? 2 : 0, 0);
    cairo_set_line_cap(cairo_, how.dot_spacing > 0 ? CAIRO_LINE_CAP_ROUND : CAIRO_LINE_CAP_BUTT);
    cairo_set_line_width(cairo_, how.stroke.width);
    use(how.stroke.colour);
    if (how.stroke.colour.alpha > 0) cairo_stroke_preserve(cairo_);
    cairo_new_path(cairo_);
  }

  Handle<cairo_t> context_;
  cairo_t* cairo_;
  std::vector<FontFile> own_fonts_;
  std::map<FontFile, Handle<cairo_font_face_t>> faces_;
};

Handle<cairo_surface_t> pixels_of(const Artwork& artwork) {
  const double scale = artwork.page.points_per_unit * artwork.style.scale;
  const auto width = static_cast<int>(std::lround(artwork.page.size.x * scale));
  const auto height = static_cast<int>(std::lround(artwork.page.size.y * scale));
  if (real(width) * real(height) > most_pixels || std::max(width, height) > longest_side) {
    throw Error(
        "The picture would have {} pixels, and the limit is 100 million, or {} on a side. Choose a smaller width or "
        "scale.",
        product_text({width, height}, 2), grouped(longest_side));
  }
  Handle<cairo_surface_t> image(
      cairo_image_surface_create(artwork.style.transparent ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_RGB24, width, height),
      cairo_surface_destroy);
  // The image is rounded up to whole pixels, so the page's own edge would leave a dark line.
  CairoSurface surface(image.get(), scale);
  const Box beyond = Box{0, 0, artwork.page.size.x, artwork.page.size.y}.grown(2 / scale);
  if (!artwork.style.transparent) surface.draw(Rect{.box = beyond, .fill = theme_named(artwork.style.theme).paper});
  surface.paint_all(artwork);
  return image;
}

std::string png_of_surface(const Handle<cairo_surface_t>& image) {
  std::string png;
  check(cairo_surface_write_to_png_stream(image.get(), append, &png));
  return png;
}

}  // namespace

Raster raster_of(const Artwork& artwork) {
  const Handle<cairo_surface_t> image = pixels_of(artwork);
  cairo_surface_flush(image.get());
  Raster raster{cairo_image_surface_get_width(image.get()), cairo_image_surface_get_height(image.get())};
  const auto* const pixels = reinterpret_cast<const std::uint32_t*>(cairo_image_surface_get_data(image.get()));
  raster.pixels.assign(pixels, pixels + raster.width * raster.height);
  return raster;
}

std::string png_of_raster(const Raster& raster) { return png_of_surface(surface_of(raster)); }

std::string png_of(const Artwork& artwork) {
  std::string png = png_of_surface(pixels_of(artwork));
  add_png_text(png, "Title", artwork.page.caption);
  add_png_text(png, "Description", artwork.page.alt_text);
  add_png_text(png, scene_keyword, artwork.scene);
  return png;
}

std::string pdf_of(const Artwork& artwork) { return pdf_of_pages({&artwork, 1}); }

std::string pdf_of_pages(std::span<const Artwork> pages) {
  const Artwork& artwork = pages.front();
  std::string pdf;
  const Handle<cairo_surface_t> document(cairo_pdf_surface_create_for_stream(append, &pdf, 1, 1),
                                         cairo_surface_destroy);
  // pdflatex warns of a newer version, and the real date would make each export differ.
  cairo_pdf_surface_restrict_to_version(document.get(), CAIRO_PDF_VERSION_1_5);
  cairo_pdf_surface_set_metadata(document.get(), CAIRO_PDF_METADATA_CREATE_DATE, "2000-01-01T00:00:00Z");
  cairo_pdf_surface_set_metadata(document.get(), CAIRO_PDF_METADATA_TITLE, valid_utf8(artwork.page.caption).c_str());
  cairo_pdf_surface_set_metadata(document.get(), CAIRO_PDF_METADATA_SUBJECT, valid_utf8(artwork.page.alt_text).c_str());
  for (const Artwork& each : pages) {
    const Point points = each.page.size * each.page.points_per_unit;
    cairo_pdf_surface_set_size(document.get(), points.x, points.y);
    CairoSurface(document.get(), each.page.points_per_unit).paint_all(each);
    cairo_surface_show_page(document.get());
  }
  cairo_surface_finish(document.get());
  check(cairo_surface_status(document.get()));
  return pdf;
}

}  // namespace gridscope
