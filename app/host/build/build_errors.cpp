#include "app/host/build/build_errors.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t most_lines = 30;
constexpr std::size_t most_names = 3;

/// A feature is known by how a header's or a function's name starts. The first row that fits counts.
constexpr auto unsupported = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"cublas", "cuBLAS"},
    {"curand", "cuRAND"},
    {"cufft", "cuFFT"},
    {"cusparse", "cuSPARSE"},
    {"cusolver", "cuSOLVER"},
    {"cudnn", "cuDNN"},
    {"npp", "NPP"},
    {"nccl", "NCCL"},
    {"nvrtc", "NVRTC"},
    {"nvToolsExt", "NVTX"},
    {"nvtx", "NVTX"},
    {"cudaGraphics", "graphics interoperability"},
    {"cudaGL", "graphics interoperability"},
    {"cudaGraph", "CUDA graphs"},
    {"cudaStreamBeginCapture", "CUDA graphs"},
    {"cudaStreamEndCapture", "CUDA graphs"},
    {"cudaCreateTexture", "textures"},
    {"cudaDestroyTexture", "textures"},
    {"cudaCreateChannelDesc", "textures"},
    {"cudaMallocArray", "textures"},
    {"cudaMalloc3DArray", "textures"},
    {"cudaFreeArray", "textures"},
    {"cudaMemcpyToArray", "textures"},
    {"cudaMemcpy2DToArray", "textures"},
    {"cudaCreateSurface", "surfaces"},
    {"cudaDestroySurface", "surfaces"},
    {"cudaLaunchCooperative", "cooperative launches"},
    {"cudaMemPool", "memory pools"},
    {"cudaIpc", "memory shared between processes"},
    {"cuda", "this part of the runtime"},
    {"__cuda", "this part of the runtime"},
});

/// The feature is empty for a name that is not CUDA's.
std::string_view feature_of(std::string_view name) {
  const bool is_function = name.find_first_of("(:") == std::string_view::npos;
  const auto found = std::ranges::find_if(unsupported, [&](const auto& each) { return name.starts_with(each.first); });
  if (found != unsupported.end() && is_function && (!name.starts_with("cuda") || name.find('.') == std::string::npos))
    return found->second;
  return is_function && name.starts_with("cu") && name.size() > 2 && name[2] >= 'A' && name[2] <= 'Z' ? "the driver API"
                                                                                                      : "";
}

/// Returns each name once, in the log's order.
Names all_between(std::string_view log, std::string_view before, std::string_view after) {
  Names names;
  for (std::string_view line : lines_of(log)) {
    const std::size_t start = line.find(before);
    if (start == std::string_view::npos) continue;
    line.remove_prefix(start + before.size());
    const std::size_t end = line.rfind(after);
    if (end != std::string_view::npos && std::ranges::count(names, line.substr(0, end)) == 0)
      names.emplace_back(line.substr(0, end));
  }
  return names;
}

std::string some_of(Names names) {
  if (const std::size_t all = names.size(); all > most_names + 1) {
    names.resize(most_names);
    names.push_back(fmt::format("{} more", all - most_names));
  }
  return listed(names);
}

/// The compiler saw the user's folders through links.
std::string with_own_paths(std::string text, const std::filesystem::path& folder) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (!entry.is_symlink()) continue;
    const std::string link = entry.path().string() + '/';
    const std::string target = (std::filesystem::read_symlink(entry) / "").string();
    for (std::size_t at = 0; (at = text.find(link, at)) != std::string::npos; at += target.size())
      text.replace(at, link.size(), target);
  }
  return text;
}

}  // namespace

Error build_error(const std::string& log, const std::filesystem::path& folder) {
  const Names headers = all_between(log, "fatal error: ", ": No such file");
  const Names undefined = all_between(log, "undefined reference to `", "'");
  std::map<std::string_view, Names> features;
  for (const std::string& name : headers.empty() ? undefined : headers) {
    if (const std::string_view feature = feature_of(name); !feature.empty()) features[feature].push_back(name);
  }
  if (!all_between(log, "error: texture is not a template", "").empty()) features["textures"] = {"texture<>"};
  if (log.find("requires separate compilation mode") != std::string::npos)
    features["launches from kernels"] = {"<<<>>>"};
  Names parts;
  for (const auto& [feature, names] : features) parts.push_back(fmt::format("{} ({})", feature, some_of(names)));
  if (!parts.empty()) return Error("The program uses {}, which gridscope does not support.", listed(parts));
  if (!headers.empty())
    return Error("The program includes {}, which is not beside it. Name the folder that has it with -I.", headers[0]);
  if (std::ranges::count(undefined, "main") > 0)
    return Error("The program has no main. Name its other source files too, or use 'gridscope check' for a kernel.");
  if (!undefined.empty())
    return Error("The program uses {}, which none of its files defines. Name all its source files.",
                 some_of(undefined));
  const std::string messages = with_own_paths(log, folder);
  std::vector<std::string_view> lines = lines_of(messages);
  std::erase_if(lines, [&](std::string_view line) {
    return trimmed(line).empty() || line.find("detected in the compilation of") != std::string_view::npos;
  });
  lines.resize(std::min(lines.size(), most_lines));
  return Error("The program does not compile.\n{}", fmt::join(lines, "\n"));
}

}  // namespace gridscope
