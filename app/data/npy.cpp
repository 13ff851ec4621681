#include <sstream>
#include <xtensor/io/xnpy.hpp>

#include "app/base/error.hpp"
#include "app/data/codecs.hpp"

namespace gridscope {
namespace {

struct NpyParts {
  std::string dtype;
  bool is_fortran_order = false;
  std::vector<std::size_t> shape;
  std::string_view numbers;
};

/// The library's own reader would allocate whatever the header claims.
NpyParts read_npy(std::string_view file) {
  std::istringstream stream{std::string(file)};
  stream.exceptions(std::ios::failbit);
  try {
    unsigned char major = 0;
    unsigned char minor = 0;
    xt::detail::read_magic(stream, &major, &minor);
    NpyParts parts;
    xt::detail::parse_header(major == 1 ? xt::detail::read_header_1_0(stream) : xt::detail::read_header_2_0(stream),
                             parts.dtype, &parts.is_fortran_order, parts.shape);
    parts.numbers = file.substr(stream.tellg());
    return parts;
  } catch (const std::ios::failure&) {
    throw Error("It is a damaged .npy file: it ends too soon.");
  } catch (const std::exception&) {
    throw Error("It is a damaged .npy file, or holds something other than plain numbers.");
  }
}

/// NumPy names a type by its byte order, its kind and its bytes, as in `<f4`.
NumberType number_of_dtype(const std::string& dtype) {
  const char kind = dtype[1] == 'i' ? 's' : dtype[1] == 'b' ? 'u' : dtype[1];
  const std::optional<NumberType> number =
      dtype.size() == 3 ? number_type_named(fmt::format("{}{}", kind, (dtype[2] - '0') * 8)) : std::nullopt;
  if (!number) throw Error("Its type is {}, and only whole and real numbers of up to 8 bytes can be read.", dtype);
  return *number;
}

}  // namespace

Dataset decode_npy(std::string_view file) {
  const NpyParts npy = read_npy(file);
  if (std::ssize(npy.shape) > axes) throw Error("It has {} axes, and the limit is {}.", npy.shape.size(), axes);
  Dataset data{.shape = {.rank = std::max(static_cast<int>(npy.shape.size()), 1)},
               .number = number_of_dtype(npy.dtype)};
  Dim3& size = data.shape.size;
  for (int axis = 0; const std::size_t length : std::views::reverse(npy.shape))
    size[axis++] = static_cast<Count>(std::min<std::size_t>(length, std::numeric_limits<Count>::max()));
  require_usable(data.shape, "numbers");
  const Count bytes = data.number.bytes();
  if (std::ssize(npy.numbers) < size.volume() * bytes) throw Error("It is a damaged .npy file: it ends too soon.");
  data.values.resize(size.volume() * bytes);
  for (Count i = 0; i < size.volume(); ++i) {
    const Dim3 at = size.position(i);
    const Count stored = npy.is_fortran_order ? (at.x * size.y + at.y) * size.z + at.z : i;
    const std::span number(&data.values[i * bytes], bytes);
    std::memcpy(number.data(), &npy.numbers[stored * bytes], bytes);
    if (npy.dtype.starts_with('>')) std::ranges::reverse(number);
  }
  return data;
}

std::string encode_npy(const Dataset& data) {
  std::vector<Count> shape;
  for (int axis = data.shape.rank; axis-- > 0;) shape.push_back(data.shape.size[axis]);
  if (data.channels > 1) shape.push_back(data.channels);
  const char kind = data.number.is_floating() ? 'f' : data.number.is_signed() ? 'i' : 'u';
  std::ostringstream stream;
  xt::detail::write_header(stream, fmt::format("{}{}{}", data.number.bits == 8 ? '|' : '<', kind, data.number.bytes()),
                           false, shape);
  return std::move(stream).str().append(reinterpret_cast<const char*>(data.values.data()), data.values.size());
}

}  // namespace gridscope
