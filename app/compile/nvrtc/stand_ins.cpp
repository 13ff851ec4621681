#include "app/compile/nvrtc/stand_ins.hpp"

#include <algorithm>

#include "app/base/words.hpp"
#include "app/platform/files.hpp"

namespace gridscope {
namespace {

/// These have a stand-in, or hold nothing that runs on a GPU.
constexpr std::string_view usual_headers =
    " algorithm assert.h cassert cfloat chrono climits cmath cooperative_groups.h cstddef cstdint cstdio cstdlib "
    "cstring"
    " ctime cuda.h cuda_runtime.h cuda_runtime_api.h device_functions.h device_launch_parameters.h float.h fstream"
    " iomanip iostream limits limits.h malloc.h map math.h memory numeric random sstream stdbool.h stddef.h stdexcept "
    "stdint.h"
    " stdio.h stdlib.h string string.h sys/time.h time.h unistd.h vector ";

std::string stand_in(std::string_view file) {
  return fmt::format("#line 1 \"{}\"\n{}", file, read_file(resource_path("include") / file));
}

}  // namespace

NvrtcInput with_stand_ins(const DeviceCode& code, const Macros& macros) {
  NvrtcInput input{.text = fmt::format("#define {} __device__ constexpr\n", device_constexpr)};
  const std::string c_library = stand_in("c_library.cuh");
  for (const std::string_view line : lines_of(c_library)) {
    const std::vector<CppToken> tokens = cpp_tokens(line);
    const std::string_view name = text_at(tokens, line.starts_with('#') ? 2 : 1);
    const bool own = code.declared.contains(name) || (macros.contains(name) && !name.starts_with("__"));
    if (!own) input.text += line;
    input.text += '\n';
  }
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

std::vector<std::string> unread_headers(const std::vector<std::string>& headers) {
  constexpr std::size_t most_headers = 8;
  constexpr std::size_t longest_name = 100;
  std::vector<std::string> unread;
  for (const std::string& header : headers) {
    const bool usual = usual_headers.find(" " + header.substr(1, header.size() - 2) + " ") != std::string_view::npos;
    if (!usual && unread.size() < most_headers && header.size() < longest_name) unread.push_back(header);
  }
  return unread;
}

}  // namespace gridscope
