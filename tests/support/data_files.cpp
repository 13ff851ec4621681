#include "tests/support/data_files.hpp"

#include <fmt/format.h>
#include <turbojpeg.h>
#include <zlib.h>

namespace gridscope::testing {
namespace {

std::string in_network_order(std::size_t value, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> 8 * bytes);
  return text;
}

}  // namespace

std::string png_chunk(std::string_view type, std::string_view data) {
  const std::string body = std::string(type).append(data);
  return in_network_order(data.size(), 4) + body +
         in_network_order(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4);
}

std::string png_file(const PngHeader& header, const std::vector<std::string>& rows, const std::string& chunks) {
  std::string plain;
  for (const std::string& row : rows) plain += '\0' + row;
  uLongf size = compressBound(plain.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()), plain.size());
  const std::string start = in_network_order(header.width, 4) + in_network_order(header.height, 4) +
                            in_network_order(header.depth, 1) + in_network_order(header.colour_type, 1) +
                            in_network_order(0, 3);
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", start) + chunks + png_chunk("IDAT", packed.substr(0, size)) +
         png_chunk("IEND", "");
}

std::string exif_block(int orientation) {
  const std::string entry = in_network_order(0x0112, 2) + in_network_order(3, 2) + in_network_order(1, 4) +
                            in_network_order(orientation << 16, 4);
  return "MM" + in_network_order(42, 2) + in_network_order(8, 4) + in_network_order(1, 2) + entry +
         in_network_order(0, 4) + "my home";
}

std::string jpeg_file(int orientation) {
  std::vector<unsigned char> pixels(std::size_t{32} * 16 * 3);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = i / 3 % 32 < 8 && i / 3 / 32 < 8 ? 255 : 0;
  tjhandle handle = tj3Init(TJINIT_COMPRESS);
  tj3Set(handle, TJPARAM_QUALITY, 100);
  tj3Set(handle, TJPARAM_SUBSAMP, TJSAMP_444);
  unsigned char* bytes = nullptr;
  std::size_t size = 0;
  tj3Compress8(handle, pixels.data(), 32, 0, 16, TJPF_RGB, &bytes, &size);
  std::string file(reinterpret_cast<const char*>(bytes), size);
  tj3Free(bytes);
  tj3Destroy(handle);
  const std::string exif = "Exif" + in_network_order(0, 2) + exif_block(orientation);
  return file.insert(2, "\xff\xe1" + in_network_order(exif.size() + 2, 2) + exif);
}

std::string npy_file(std::string_view dtype, bool fortran_order, std::string_view shape, std::string_view bytes) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}", dtype,
                                         fortran_order ? "True" : "False", shape);
  return "\x93NUMPY" + in_network_order(0x01007600, 4) + fmt::format("{:117}\n{}", header, bytes);
}

}  // namespace gridscope::testing
