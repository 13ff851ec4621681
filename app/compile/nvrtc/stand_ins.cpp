#include "app/compile/nvrtc/stand_ins.hpp"

#include <algorithm>

#include "app/platform/files.hpp"
#include "app/source/c_library.hpp"

namespace gridscope {
namespace {

/// These headers have a stand-in, or hold nothing that runs on a GPU.
constexpr std::string_view usual_headers =
    " algorithm assert.h cassert cfloat chrono climits cmath cstddef cstdint cstdio cstdlib"
    " cstring ctime cuda.h cuda_runtime.h cuda_runtime_api.h device_functions.h device_launch_parameters.h float.h"
    " fstream iomanip iostream limits limits.h malloc.h map math.h memory numeric random sstream stdbool.h stddef.h"
    " stdexcept stdint.h stdio.h stdlib.h string string.h sys/time.h time.h unistd.h vector ";

/// A library of the toolkit is included if the source includes it and the device code has one of its words. Most take a
/// second to compile.
struct Library {
  /// The name of each of the library's headers starts with this.
  std::string_view prefix;
  std::vector<std::string_view> word_starts;
};

const Library* library_of(std::string_view header) {
  static const std::vector<Library> libraries = {
      {"cuda_fp16.h", {"half", "__half", "__h", "__float2half", "nv_half"}},
      {"cuda_bf16.h", {"nv_bfloat", "__nv_bfloat", "__bfloat", "__float2bfloat"}},
      {"cooperative_groups", {"this_", "thread_block", "thread_group", "grid_group", "coalesced_", "tiled_partition"}},
      {"curand_kernel.h", {"curand"}},
      {"cuda/", {"cuda"}},
      {"cub/", {"cub"}},
  };
  const auto found =
      std::ranges::find_if(libraries, [&](const Library& each) { return header.starts_with(each.prefix); });
  return found == libraries.end() ? nullptr : &*found;
}

std::string name_in(const Directive& include) { return include.header.substr(1, include.header.size() - 2); }

std::string toolkit_includes(const DeviceCode& code, const Outline& outline) {
  std::string text;
  const auto include = [&](const std::string& header) {
    const Library* library = library_of(header);
    const auto is_used = [&](std::string_view start) {
      return std::ranges::any_of(code.used, [&](std::string_view name) { return name.starts_with(start); });
    };
    if (library == nullptr || std::ranges::none_of(library->word_starts, is_used)) return;
    if (header != "cub/cub.cuh") return void(text += fmt::format("#include <{}>\n", header));
    // The rest of CUB has host code.
    for (const char* part : {"block/block_load", "block/block_store", "block/block_reduce", "block/block_scan",
                             "block/block_radix_sort", "block/block_histogram", "warp/warp_reduce", "warp/warp_scan"})
      text += fmt::format("#include <cub/{}.cuh>\n", part);
  };
  for (const Directive& each : outline.directives) {
    if (!each.header.empty() && each.is_active) include(name_in(each));
  }
  // A kernel from a slide has no includes.
  if (text.empty() && code.used.contains("cooperative_groups")) text = "#include <cooperative_groups.h>\n";
  return text;
}

std::string stand_in(std::string_view file) {
  return fmt::format("#line 1 \"{}\"\n{}", file, read_file(resource_path("include") / file));
}

}  // namespace

NvrtcInput with_stand_ins(const DeviceCode& code, const Outline& outline) {
  NvrtcInput input{.text = fmt::format("#define {} __device__ constexpr\n", device_constexpr)};
  NameSet declared = outline.own_library_names;
  if (const std::string includes = toolkit_includes(code, outline); !includes.empty()) {
    input.toolkit_headers = true;
    input.text += "#line 1 \"toolkit\"\n#include <cuda/std/cstdint>\n" + includes;
    declared.insert({"int64_t", "uint64_t", "intptr_t", "uintptr_t"});
  }
  input.text += c_library_without(stand_in("c_library.cuh"), declared);
  if (code.used.contains("std")) input.text += stand_in("std.cuh");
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
  for (const Directive& each : outline.directives) {
    if (each.header.empty() || !each.is_active || library_of(name_in(each)) != nullptr) continue;
    const bool usual = usual_headers.find(" " + name_in(each) + " ") != std::string_view::npos;
    if (!usual && unread.size() < most_headers && each.header.size() < longest_name) unread.push_back(each.header);
  }
  return unread;
}

}  // namespace gridscope
