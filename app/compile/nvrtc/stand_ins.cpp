#include "app/compile/nvrtc/stand_ins.hpp"

#include <algorithm>

#include "app/platform/files.hpp"
#include "app/source/c_library.hpp"

namespace gridscope {
namespace {

/// These headers have a stand-in, or hold nothing that runs on a GPU.
constexpr std::string_view usual_headers =
    " algorithm assert.h cassert cfloat chrono climits cmath cooperative_groups.h cstddef cstdint cstdio cstdlib"
    " cstring ctime cuda.h cuda_runtime.h cuda_runtime_api.h device_functions.h device_launch_parameters.h float.h"
    " fstream iomanip iostream limits limits.h malloc.h map math.h memory numeric random sstream stdbool.h stddef.h"
    " stdexcept stdint.h stdio.h stdlib.h string string.h sys/time.h time.h unistd.h vector ";

std::string stand_in(std::string_view file) {
  return fmt::format("#line 1 \"{}\"\n{}", file, read_file(resource_path("include") / file));
}

}  // namespace

NvrtcInput with_stand_ins(const DeviceCode& code, const Outline& outline) {
  NvrtcInput input{.text = fmt::format("#define {} __device__ constexpr\n", device_constexpr)};
  input.text += c_library_without(stand_in("c_library.cuh"), outline.own_library_names);
  for (const std::string_view space : {"std", "cooperative_groups"}) {
    if (code.used.contains(space)) input.text += stand_in(fmt::format("{}.cuh", space));
  }
  input.text += fmt::format("#line 1 \"{}\"\n{}\n", source_file_name, code.text);
  input.runtime_types = std::ranges::any_of(code.used, [](std::string_view name) {
    return name.starts_with("cuda") || name.starts_with("make_cuda") || name.starts_with("tex") ||
           name.starts_with("surf");
  });
  return input;
}

std::vector<std::string> unread_headers(const Outline& outline) {
  constexpr std::size_t most_headers = 8;
  constexpr std::size_t longest_name = 100;
  std::vector<std::string> unread;
  for (const auto& [kind, range, header, is_active] : outline.directives) {
    if (header.empty() || !is_active) continue;
    const bool usual = usual_headers.find(" " + header.substr(1, header.size() - 2) + " ") != std::string_view::npos;
    if (!usual && unread.size() < most_headers && header.size() < longest_name) unread.push_back(header);
  }
  return unread;
}

}  // namespace gridscope
