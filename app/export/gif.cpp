#include "app/export/gif.hpp"

#include <gif_lib.h>

#include <unordered_map>

#include "app/base/error.hpp"
#include "app/export/formats.hpp"

namespace gridscope {
namespace {

constexpr int gif_colours = 256;

int squared_distance(const Colour& a, const Colour& b) {
  const auto square = [](int difference) { return difference * difference; };
  return square(a.red() - b.red()) + square(a.green() - b.green()) + square(a.blue() - b.blue());
}

struct IndexedFrame {
  std::array<GifColorType, gif_colours> palette{};
  std::vector<GifPixelType> pixels;
};

/// A figure's flat colours must stay exact, or they would flicker from frame to frame. So the palette takes the
/// commonest colours, and then each time the one that is served worst.
IndexedFrame indexed(const Raster& raster) {
  constexpr std::size_t commonest = 24;
  struct Entry {
    Colour colour;
    Count pixels = 0;
    int distance = std::numeric_limits<int>::max() / 2;
    GifPixelType nearest = 0;
  };
  std::unordered_map<std::uint32_t, std::size_t> places;
  std::vector<Entry> entries;
  std::vector<std::size_t> place_of(raster.pixels.size());
  for (std::size_t i = 0; i < place_of.size(); ++i) {
    const std::uint32_t pixel = raster.pixels[i];
    place_of[i] = i > 0 && pixel == raster.pixels[i - 1] ? place_of[i - 1]
                                                         : places.try_emplace(pixel, entries.size()).first->second;
    if (place_of[i] == entries.size()) entries.push_back({opaque(pixel & 0xffffff)});
    ++entries[place_of[i]].pixels;
  }
  IndexedFrame frame;
  for (std::size_t index = 0; index < frame.palette.size(); ++index) {
    const Colour chosen = std::ranges::max_element(entries, {}, [&](const Entry& each) {
                            return each.pixels * (index < commonest ? std::min(each.distance, 1) : each.distance);
                          })->colour;
    frame.palette[index] = {static_cast<GifByteType>(chosen.red()), static_cast<GifByteType>(chosen.green()),
                            static_cast<GifByteType>(chosen.blue())};
    for (Entry& each : entries) {
      const int distance = squared_distance(each.colour, chosen);
      if (distance < each.distance) each = {each.colour, each.pixels, distance, static_cast<GifPixelType>(index)};
    }
  }
  frame.pixels.reserve(place_of.size());
  for (const std::size_t place : place_of) frame.pixels.push_back(entries[place].nearest);
  return frame;
}

class GifWriter {
 public:
  void add(const Raster& raster, double seconds) {
    const auto width = static_cast<int>(raster.width);
    const auto height = static_cast<int>(raster.height);
    if (!std::exchange(has_begun_, true)) begin(width, height);
    IndexedFrame frame = indexed(raster);
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, static_cast<int>(std::lround(seconds * 100)),
                                       NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> extension{};
    require(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE,
                             static_cast<int>(EGifGCBToExtension(&control, extension.data())), extension.data()));
    const ColorMapObject colours{gif_colours, 8, false, frame.palette.data()};
    require(EGifPutImageDesc(gif_.get(), 0, 0, width, height, false, &colours));
    require(EGifPutLine(gif_.get(), frame.pixels.data(), width * height));
  }

  std::string finish() && {
    gif_.reset();
    return std::move(bytes_);
  }

 private:
  static int append_bytes(GifFileType* gif, const GifByteType* bytes, int size) {
    static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), size);
    return size;
  }

  void require(int status) const {
    if (status != GIF_OK) throw Error("The GIF cannot be written: {}.", GifErrorString(gif_->Error));
  }

  void begin(int width, int height) {
    if (!gif_) throw std::bad_alloc();
    constexpr std::string_view application = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> loop_for_ever = {1, 0, 0};
    EGifSetGifVersion(gif_.get(), true);
    require(EGifPutScreenDesc(gif_.get(), width, height, 8, 0, nullptr));
    require(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
    require(EGifPutExtensionBlock(gif_.get(), application.size(), application.data()));
    require(EGifPutExtensionBlock(gif_.get(), loop_for_ever.size(), loop_for_ever.data()));
    require(EGifPutExtensionTrailer(gif_.get()));
  }

  std::string bytes_;
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_{EGifOpen(&bytes_, append_bytes, nullptr),
                                                            [](GifFileType* gif) { EGifCloseFile(gif, nullptr); }};
  bool has_begun_ = false;
};

}  // namespace

std::string gif_of_frames(std::span<const GifFrame> frames, const std::function<void()>& before_frame) {
  double height = 0;
  for (const GifFrame& frame : frames) height = std::max(height, frame.artwork.page.size.y);
  GifWriter writer;
  for (const auto& [artwork, seconds] : frames) {
    before_frame();
    Page page = artwork.page;
    page.size.y = height;
    FigureStyle style = artwork.style;
    style.scale /= 2;
    style.transparent = false;
    writer.add(raster_of({page, style, artwork.fonts}), seconds);
  }
  return std::move(writer).finish();
}

std::string gif_of(const Artwork& artwork) {
  return gif_of_frames(std::array{GifFrame{artwork, 0}}, [] {});
}

}  // namespace gridscope
