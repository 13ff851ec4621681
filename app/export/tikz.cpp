#include <fmt/format.h>
#include <utf8.h>

#include <map>
#include <set>

#include "app/draw/unicode.hpp"
#include "app/export/formats.hpp"

namespace gridscope {
namespace {

/// TeX holds a whole picture in memory, and slows down on long paths.
constexpr std::size_t most_runs = 2500;
constexpr std::size_t paths_per_command = 40;
/// Glyphs are drawn at this size, in boxes whose numbers are far above those that packages take.
constexpr double glyph_em = 10;
constexpr std::size_t first_glyph_box = 20'000;

/// Spells a character for the fonts that every TeX has, or returns "" if they lack it. Of those fonts, only the
/// typewriter face has all of ASCII.
std::string tex_of(char32_t code, Font font) {
  if (code <= ' ') return "\\ ";
  if (code == U'×') return "$\\times$";
  if (code == U'…') return is_mono(font) ? R"(\makebox[.525em]{.\kern-.31em.\kern-.31em.})" : "\\ldots{}";
  if (code == U'−') return "$-$";
  if (code == U'–') return "\\textsf{--}";
  if (code == U'’') return "\\textsf{'}";
  if (code == U'“') return "\\textsf{``}";
  if (code == U'”') return "\\textsf{''}";
  if (code == U'µ') return "$\\mu$";
  if (code > '~') {
    const bool accented =
        code >= U'À' && code <= U'ÿ' && std::u32string_view(U"ÐÞð÷þ").find(code) == std::u32string_view::npos;
    return accented ? utf8::utf32to8(std::u32string(1, code)) : "";
  }
  const auto c = static_cast<char>(code);
  if (std::string_view("<>|\\{}_^~\"").find(c) != std::string_view::npos)
    return fmt::format("\\texttt{{\\char{}}}", int{c});
  // The braces prevent ligatures, and protect the character from packages that make it special.
  if (std::string_view("#$%&!?-'`:;").find(c) != std::string_view::npos) return fmt::format("{{\\char{}}}", int{c});
  return {c};
}

class TikzSurface final : public Surface {
 public:
  std::string body;
  std::string glyphs;
  std::set<std::uint32_t> colours;

  void draw(const Rect& rect) override {
    const std::string rounding = rect.radius > 0 ? fmt::format(",rounded corners={}bp", short_number(rect.radius)) : "";
    body += fmt::format("\\path[{}{}] {};\n", paint_of(rect.fill, rect.stroke), rounding, rectangle(rect.box));
  }

  void draw(const Outlines& outlines) override {
    std::string options = paint_of(outlines.fill, outlines.stroke);
    if (const auto dashes = outlines.dashes())
      options +=
          fmt::format(",dash pattern=on {}bp off {}bp", short_number(dashes->first), short_number(dashes->second));
    if (outlines.dot_spacing > 0) options += ",line cap=round";
    for (std::size_t i = 0; i < outlines.paths.size(); ++i) {
      if (i % paths_per_command == 0) body += fmt::format("{}\\path[{}]", i == 0 ? "" : ";\n", options);
      body += '\n';
      for (const Point& point : outlines.paths[i]) body += (&point == outlines.paths[i].data() ? "" : "--") + at(point);
      if (outlines.closed) body += "--cycle";
    }
    body += ";\n";
  }

  /// TeX cannot hold an image in its source, so each of a few thousand pixels becomes a rectangle.
  void draw(const Image& image) override {
    constexpr double most_tex_pixels = 5000;
    const Raster& whole = *image.raster;
    const double scale = std::min(1.0, std::sqrt(most_tex_pixels / real(whole.width * whole.height)));
    const auto side = [&](Count pixels) { return std::max<Count>(std::lround(real(pixels) * scale), 1); };
    const Raster raster = resampled(whole, side(whole.width), side(whole.height));
    const Point pixel{image.box.width() / real(raster.width), image.box.height() / real(raster.height)};
    for (Count i = 0, end = 0; i < std::ssize(raster.pixels); i = end) {
      for (end = i + 1; end % raster.width != 0 && raster.pixels[end] == raster.pixels[i];) ++end;
      if (raster.pixels[i] == 0) continue;
      const Count row = i / raster.width;
      const Point corner = image.box.origin() + Point{real(i % raster.width) * pixel.x, real(row) * pixel.y};
      // Neighbours overlap a little, so that no viewer shows a seam.
      const Box box =
          Box{corner.x, corner.y, corner.x + real(end - i) * pixel.x + 0.3, corner.y + pixel.y + 0.3}.within(image.box);
      const Colour colour = opaque(raster.pixels[i] & 0xffffff);
      body += fmt::format(
          "\\definecolor{{gs}}{{RGB}}{{{},{},{}}}\\pgfsetfillcolor{{gs}}\\pgfpathrectangle{{\\pgfqpoint{{{}bp}}{{{}bp}}"
          "}}"
          "{{\\pgfqpoint{{{}bp}}{{{}bp}}}}\\pgfusepathqfill\n",
          colour.red(), colour.green(), colour.blue(), short_number(box.left), short_number(-box.bottom),
          short_number(box.width()), short_number(box.height()));
    }
  }

  void draw(const Text& text, const Point& start, double length) override {
    std::string words;
    for (const Span& span : text.spans) {
      words += fmt::format("{{\\color{{{}}}\\{} ", name_of(span.colour),
                           is_mono(span.font)        ? "ttfamily"
                           : span.font == Font::sans ? "sffamily"
                                                     : "sffamily\\bfseries");
      for (const char32_t code : utf8::utf8to32(valid_utf8(span.text))) words += tex_of(code, span.font);
      words += '}';
    }
    body += fmt::format("\\node[rotate={}] at {} {{\\gridscopetext{{{}}}{{{:.3f}}}{{{}}}}};\n", text.upright ? 90 : 0,
                        at(start), short_number(length), text.size / 10, words);
  }

  bool can_write(std::string_view text) const override {
    return std::ranges::none_of(utf8::utf8to32(valid_utf8(text)),
                                [](char32_t code) { return tex_of(code, Font::sans).empty(); });
  }

  void draw(const PlacedText& text) override {
    body += fmt::format("\\node[rotate={},scale={:.3f}] at {} {{%\n", text.upright ? 90 : 0, text.size / glyph_em,
                        at(text.start));
    for (const Cluster& cluster : text.shaped.clusters) {
      for (const auto& [index, origin] : cluster.glyphs) {
        body += fmt::format("\\rlap{{\\kern{}bp\\lower{}bp\\copy{}}}%\n", short_number(origin.x * glyph_em),
                            short_number(origin.y * glyph_em), box_of(*cluster.typeface, index, text.span.colour));
      }
    }
    body += "};\n";
  }

  void begin_clip(const Box& box) override { body += fmt::format("\\begin{{scope}}\\clip {};\n", rectangle(box)); }
  void end_clip() override { body += "\\end{scope}\n"; }

  static std::string at(const Point& point) {
    return fmt::format("({},{})", short_number(point.x), short_number(point.y));
  }
  static std::string rectangle(const Box& box) {
    return at(box.origin()) + " rectangle " + at(box.origin() + box.size());
  }

 private:
  std::string name_of(const Colour& colour) {
    colours.insert(colour.rgb);
    return fmt::format("gs{:06X}", colour.rgb);
  }

  /// Each glyph is drawn once into a box, and copies of a box take little of TeX's memory. Returns the box's number.
  std::size_t box_of(const Typeface& typeface, unsigned glyph, const Colour& colour) {
    const auto [entry, added] = boxes_.try_emplace({&typeface, glyph, colour.rgb}, first_glyph_box + boxes_.size());
    if (!added) return entry->second;
    constexpr std::array commands = {"moveto", "lineto", "curveto"};
    glyphs +=
        fmt::format("\\setbox{}\\hbox{{\\begin{{pgfpicture}}\\color[HTML]{{{:06X}}}\n", entry->second, colour.rgb);
    for (const auto& [kind, points] : typeface.outline(glyph)) {
      glyphs += fmt::format("\\pgfpathq{}", commands[static_cast<std::size_t>(kind)]);
      for (const Point& point : points)
        glyphs += fmt::format("{{{}bp}}{{{}bp}}", short_number(point.x * glyph_em), short_number(-point.y * glyph_em));
      glyphs += '\n';
    }
    glyphs += "\\pgfusepathqfill\\end{pgfpicture}}%\n";
    return entry->second;
  }

  std::string paint_of(const Colour& fill, const Stroke& stroke) {
    std::string options = fmt::format("line width={}bp", short_number(stroke.width));
    for (const auto& [name, colour] : {std::pair{"fill", fill}, {"draw", stroke.colour}}) {
      if (colour.alpha > 0) options += fmt::format(",{}={}", name, name_of(colour));
      if (colour.alpha > 0 && colour.alpha < 1) options += fmt::format(",{} opacity={}", name, colour.alpha);
    }
    return options;
  }

  std::map<std::tuple<const Typeface*, unsigned, std::uint32_t>, std::size_t> boxes_;
};

std::string as_comment(std::string_view words) {
  std::string text = valid_utf8(words);
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return text;
}

}  // namespace

std::string tikz_of(const Artwork& artwork) {
  const Page& page = artwork.page;
  TikzSurface surface;
  paint(artwork, surface, most_runs);
  std::string colours;
  for (const std::uint32_t rgb : surface.colours)
    colours += fmt::format("\\definecolor{{gs{0:06X}}}{{HTML}}{{{0:06X}}}\n", rgb);
  const Point points = page.size * page.points_per_unit;
  // \@nodocument is \relax only after \begin{document}.
  return fmt::format(
      R"tex(% Made by gridscope. Compile this with pdflatex, or \input it in a document that has \usepackage{{tikz}}.
% Caption: {caption}
% Alt text: {alt}
\expandafter\ifx\csname @nodocument\endcsname\relax
\def\gridscopebegin{{}}\def\gridscopeend{{}}\else
\def\gridscopebegin{{\documentclass{{article}}\usepackage{{tikz}}%
\usepackage[papersize={{{width}bp,{height}bp}},margin=0pt]{{geometry}}\pagestyle{{empty}}\begin{{document}}}}%
\def\gridscopeend{{\end{{document}}}}\fi
\gridscopebegin
{open_group}\noindent\scalebox{{{scale:.5f}}}{{\begin{{tikzpicture}}[x=1bp,y=-1bp,line join=round,every node/.style={{anchor=base west,inner sep=0,outer sep=0}}]
\def\gridscopetext#1#2#3{{\resizebox{{#1bp}}{{\height}}{{\scalebox{{#2}}{{\normalfont\fontsize{{10}}{{10}}\selectfont\strut#3}}}}}}
{colours}\useasboundingbox (0,0) rectangle {corner};
{body}\end{{tikzpicture}}}}{close_group}\gridscopeend%
)tex",
      fmt::arg("open_group", surface.glyphs.empty() ? "" : "\\begingroup\n" + surface.glyphs),
      fmt::arg("close_group", surface.glyphs.empty() ? "" : "\\endgroup"),
      fmt::arg("caption", as_comment(page.caption)), fmt::arg("alt", as_comment(page.alt_text)),
      fmt::arg("width", short_number(points.x + 0.05)), fmt::arg("height", short_number(points.y + 0.05)),
      fmt::arg("scale", page.points_per_unit), fmt::arg("colours", colours),
      fmt::arg("corner", TikzSurface::at(page.size)), fmt::arg("body", surface.body));
}

}  // namespace gridscope
