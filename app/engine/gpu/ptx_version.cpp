#include "app/engine/gpu/ptx_version.hpp"

#include <fmt/format.h>

#include <array>

namespace gridscope::gpu {

std::string for_driver(std::string ptx, int driver) {
  // CUDA 12.0 to 12.9 have these minor versions of PTX 8.
  constexpr std::array ptx_minors = {0, 1, 2, 3, 4, 5, 5, 6, 7, 8};
  constexpr std::string_view directive = ".version ";
  const auto minor = static_cast<std::size_t>((driver - oldest_driver) / 10);
  const std::size_t start = ptx.find(directive);
  if (minor >= ptx_minors.size() || start == std::string::npos) return ptx;
  return ptx.replace(start, ptx.find('\n', start) - start, fmt::format("{}8.{}", directive, ptx_minors[minor]));
}

}  // namespace gridscope::gpu
