#include <turbojpeg.h>

#include "app/base/error.hpp"
#include "app/data/codecs.hpp"

namespace gridscope {
namespace {

class Jpeg {
 public:
  explicit Jpeg(std::string_view file)
      : bytes_(reinterpret_cast<const unsigned char*>(file.data())), size_(file.size()) {
    constexpr int most_scans = 500;
    if (!handle_) throw std::bad_alloc();
    tj3Set(handle_.get(), TJPARAM_SCANLIMIT, most_scans);
    check(tj3DecompressHeader(handle_.get(), bytes_, size_));
    if (get(TJPARAM_JPEGWIDTH) < 1) throw Error("It is a damaged JPEG: it holds no image.");
    require_usable(shape(), "pixels");
    if (get(TJPARAM_COLORSPACE) == TJCS_CMYK || get(TJPARAM_COLORSPACE) == TJCS_YCCK)
      throw Error("Its colours are CMYK. Save it as RGB.");
  }

  Dataset pixels() const {
    const bool is_grey = get(TJPARAM_COLORSPACE) == TJCS_GRAY;
    Dataset image{shape(), is_grey ? 1 : 3, {NumberType::Kind::unsigned_integer, 8}};
    image.values.resize(image.shape.size.volume() * image.channels);
    check(tj3Decompress8(handle_.get(), bytes_, size_, reinterpret_cast<unsigned char*>(image.values.data()), 0,
                         is_grey ? TJPF_GRAY : TJPF_RGB));
    return image;
  }

  std::string without_markers() const {
    const tjtransform copy{.op = TJXOP_NONE, .options = TJXOPT_COPYNONE | TJXOPT_OPTIMIZE};
    unsigned char* bytes = nullptr;
    std::size_t size = 0;
    const int status = tj3Transform(handle_.get(), bytes_, size_, 1, &bytes, &size, &copy);
    const std::unique_ptr<void, void (*)(void*)> owner(bytes, tj3Free);
    check(status);
    return {reinterpret_cast<const char*>(bytes), size};
  }

 private:
  int get(TJPARAM parameter) const { return tj3Get(handle_.get(), parameter); }
  Shape shape() const { return {{get(TJPARAM_JPEGWIDTH), get(TJPARAM_JPEGHEIGHT)}, 2}; }

  void check(int status) const {
    if (status == 0) return;
    const bool is_warning = tj3GetErrorCode(handle_.get()) == TJERR_WARNING;
    const std::string_view message = tj3GetErrorStr(handle_.get());
    // Some cameras write files that get these two warnings, and lack no pixel.
    const bool is_harmless = message.starts_with("Invalid SOS") || message.find("extraneous") != message.npos;
    if (!is_warning || !is_harmless) throw Error("It is a damaged JPEG: {}.", message);
  }

  const unsigned char* bytes_;
  std::size_t size_;
  std::unique_ptr<void, void (*)(tjhandle)> handle_{tj3Init(TJINIT_TRANSFORM), tj3Destroy};
};

}  // namespace

Dataset decode_jpeg(std::string_view file) { return turned_upright(Jpeg(file).pixels(), orientation_in(file)); }

std::string without_metadata(std::string_view jpeg) {
  using namespace std::string_view_literals;
  // This is an EXIF segment with one entry, whose value stands between the two parts.
  constexpr std::string_view before =
      "\xff\xe1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"sv;
  constexpr std::string_view after = "\0\0\0\0\0\0"sv;
  return Jpeg(jpeg).without_markers().insert(2, fmt::format("{}{:c}{}", before, orientation_in(jpeg), after));
}

}  // namespace gridscope
