#include "app/host/build/build_errors.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>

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

Names missing_headers(std::string_view log) { return all_between(log, "fatal error: ", ": No such file"); }

std::vector<std::string_view> first_messages(std::string_view log) {
  std::vector<std::string_view> lines = lines_of(log);
  // A warning is followed by the source that it is about, indented.
  std::erase_if(lines, [in_warning = false](std::string_view line) mutable {
    if (!line.starts_with(' ')) in_warning = line.find(": warning") != line.npos || line.starts_with("Remark:");
    return in_warning || trimmed(line).empty() || line.find("detected in the compilation of") != std::string_view::npos;
  });
  lines.resize(std::min(lines.size(), most_lines));
  return lines;
}

/// Takes nvcc's `/a/b.cu(3)` or GCC's `/a/b.cu:3:14`, and returns `b.cu:3`.
std::string short_place(std::string_view place) {
  place.remove_prefix(place.rfind('/') + 1);
  if (const std::size_t open = place.rfind('('); place.ends_with(')') && open != std::string_view::npos)
    return fmt::format("{}:{}", place.substr(0, open), place.substr(open + 1, place.size() - open - 2));
  return std::string(std::ranges::count(place, ':') > 1 ? place.substr(0, place.rfind(':')) : place);
}

/// Returns text such as `main.cu:3: expected a ";"`.
std::string first_error(std::string_view log) {
  const std::vector<std::string_view> lines = lines_of(trimmed(log));
  for (const std::string_view line : lines) {
    for (const std::string_view mark : {": error", ": fatal error", ": catastrophic error", ": Error"}) {
      const std::size_t at = line.find(mark);
      const std::size_t colon = at == std::string_view::npos ? at : line.find(": ", at + mark.size());
      // The linker's own message comes ahead of that of collect2, which only says that it failed.
      if (colon != std::string_view::npos && !line.starts_with("collect2"))
        return fmt::format("{}: {}", short_place(line.substr(0, at)), line.substr(colon + 2));
    }
  }
  const Names twice = all_between(log, "multiple definition of `", "'");
  if (!twice.empty()) return twice.front() + " is defined twice";
  return lines.empty() || lines.front().empty() ? "the compiler ended without a message" : std::string(lines.front());
}

}  // namespace

std::vector<BuildWarning> warnings_in(std::string_view log) {
  std::vector<BuildWarning> warnings;
  std::set<std::string_view> seen;
  for (const std::string_view line : lines_of(log)) {
    const std::size_t mark = line.find("): warning #");
    const std::size_t open = line.rfind('(', mark);
    const std::size_t words = line.find(": ", mark + 2);
    if (mark == line.npos || open == line.npos || words == line.npos || !seen.insert(line).second) continue;
    int number = 0;
    std::from_chars(&line[open + 1], &line[mark], number);
    warnings.push_back({line.substr(0, open), {number, false, std::string(trimmed(line.substr(words + 2)))}});
  }
  return warnings;
}

std::string missing_header_in(const std::string& log) {
  const Names headers = missing_headers(log);
  return headers.empty() ? "" : headers.front();
}

Names undefined_in(const std::string& log) { return all_between(log, "undefined reference to `", "'"); }

Error build_error(const std::string& log, const std::filesystem::path& folder) {
  const Names headers = missing_headers(log);
  const Names undefined = undefined_in(log);
  const std::string messages = with_own_paths(log, folder);
  const std::string details = fmt::format("\n{}", fmt::join(first_messages(messages), "\n"));
  std::map<std::string_view, Names> features;
  for (const std::string& name : headers.empty() ? undefined : headers) {
    if (const std::string_view feature = feature_of(name); !feature.empty()) features[feature].push_back(name);
  }
  if (!all_between(log, "error: texture is not a template", "").empty()) features["textures"] = {"texture<>"};
  if (log.find("requires separate compilation mode") != std::string::npos)
    features["launches from kernels"] = {"<<<>>>"};
  Names parts;
  for (const auto& [feature, names] : features) parts.push_back(fmt::format("{} ({})", feature, some_of(names)));
  if (!parts.empty()) {
    return Error("The program uses {}, which gridscope does not support.{}", listed(parts),
                 headers.empty() ? "" : details);
  }
  if (const Names denied = all_between(messages, "fatal error: ", ": Permission denied"); !denied.empty()) {
    return Error("The program includes {}, which its build may not read.",
                 std::filesystem::path(denied[0]).filename().string());
  }
  if (!headers.empty()) {
    return Error("The program includes {}, which {} not beside it. -I takes a folder of headers.{}", some_of(headers),
                 agreeing(std::ssize(headers), "is", "are"), details);
  }
  if (std::ranges::count(undefined, "main") > 0)
    return Error("The program has no main. Name its other source files too, or use 'gridscope check' for a kernel.");
  Names functions;
  for (const std::string& each : undefined) {
    if (std::string name = each.substr(0, each.find('(')); std::ranges::count(functions, name) == 0)
      functions.push_back(std::move(name));
  }
  if (!undefined.empty())
    return Error("The program uses {}, which none of its files defines. Name all its source files.",
                 some_of(functions));
  return Error("The program does not compile: {}{}", on_one_line(first_error(messages)), details);
}

}  // namespace gridscope
