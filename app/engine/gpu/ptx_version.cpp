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
  // This hint came with PTX 8.3, and no result depends on it.
  constexpr std::string_view hint = R"(.pragma "used_bytes_mask)";
  for (std::size_t at = ptx.find(hint); ptx_minors[minor] < 3 && at != std::string::npos; at = ptx.find(hint, at))
    ptx.erase(at, ptx.find(';', at) + 1 - at);
  return ptx.replace(start, ptx.find('\n', start) - start, fmt::format("{}8.{}", directive, ptx_minors[minor]));
}

}  // namespace gridscope::gpu
