// gridscope-compile reads a request from stdin: a line with `toolkit`, `full` or `minimal`, the target and any folder
// of the toolkit's headers, a line for each template instance, an empty line, and CUDA C++.
//
// For the target `debug`, stdout gets a line with the symbol, source line and signature of each kernel, an empty line,
// and the debug PTX. The compiler's messages go to stderr. For a compute capability such as 90, stdout gets only the
// optimised PTX, and stderr gets the assembler's account of each kernel's registers.

#include <nvrtc.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <map>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "app/base/words.hpp"
#include "app/platform/demangle.hpp"
#include "app/platform/files.hpp"
#include "app/platform/shared_library.hpp"
#include "app/platform/system.hpp"
#include "app/program/diagnostic.hpp"
#include "app/source/child_limits.hpp"

namespace gridscope {
namespace {

using Instances = std::span<const std::string>;

/// NVRTC would load these at the first compilation, when it no longer can open a file.
bool load_builtins() {
  int major = 0;
  int minor = 0;
  nvrtcVersion(&major, &minor);
  return SharedLibrary::nvrtc_builtins(major, minor).loaded();
}

using Headers = std::map<std::string, std::string>;

/// Returns the texts of the toolkit's headers by their names. NVRTC matches a name exactly, so each name that is
/// relative to a header is written out.
Headers toolkit_headers(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  Headers headers;
  for (const fs::path& root : {resource_path("cuda_include"), folder}) {
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root, missing)) {
      const std::string name = entry.path().lexically_relative(root).string();
      const bool is_wanted = root != folder || name.starts_with("cooperative_groups") || name.starts_with("curand");
      if (is_wanted && entry.is_regular_file()) headers[name] = read_file(entry.path());
    }
  }
  constexpr std::string_view directive = "include \"";
  for (auto& [name, text] : headers) {
    for (std::size_t at = 0; (at = text.find(directive, at)) != std::string::npos;) {
      at += directive.size();
      const std::size_t length = text.find('"', at) - at;
      const fs::path beside = (fs::path(name).parent_path() / text.substr(at, length)).lexically_normal();
      if (headers.contains(beside.string())) text.replace(at, length, beside.string());
    }
  }
  return headers;
}

std::string fetch(nvrtcProgram program, auto get_size, auto get_text) {
  std::size_t size = 0;
  if (get_size(program, &size) != NVRTC_SUCCESS || size == 0) return "";
  std::string text(size, '\0');
  get_text(program, text.data());
  text.pop_back();
  return text;
}

/// Demangling is done here since a short symbol can stand for a name of any length.
std::string signature_of(const std::string& symbol, nvrtcProgram program, Instances instances) {
  for (const std::string& instance : instances) {
    if (instance.starts_with('(')) continue;
    const char* lowered = nullptr;
    if (nvrtcGetLoweredName(program, instance.c_str(), &lowered) == NVRTC_SUCCESS && symbol == lowered) return instance;
  }
  return demangled(symbol);
}

void print_entries(std::string_view ptx, nvrtcProgram program, Instances instances) {
  constexpr std::string_view entry = ".entry ";
  constexpr std::string_view location = "\t.loc\t";
  std::string symbol;
  for (const std::string_view line : lines_of(ptx)) {
    if (const std::size_t at = line.find(entry); at != std::string_view::npos && line.starts_with('.')) {
      symbol = line.substr(at + entry.size(), line.find('(') - at - entry.size());
    } else if (!symbol.empty() && line.starts_with(location)) {
      const long number = std::strtol(&line[line.find(' ')], nullptr, 10);
      std::cout << fmt::format("{} {} {:.1000}\n", symbol, number, signature_of(symbol, program, instances));
      symbol.clear();
    }
  }
}

/// A card that is newer than NVRTC runs the PTX of the newest that it knows.
int known_capability(int wanted) {
  int count = 0;
  nvrtcGetNumSupportedArchs(&count);
  std::vector<int> ascending(count);
  nvrtcGetSupportedArchs(ascending.data());
  const auto newer = std::ranges::upper_bound(ascending, wanted);
  return newer == ascending.begin() ? wanted : newer[-1];
}

int compile(bool minimal, const Headers& headers, std::string_view target, Instances instances) {
  constexpr std::size_t longest_log = 1 << 20;
  constexpr std::size_t longest_ptx = 64 << 20;
  // Debug PTX follows the source, one access for each; optimised PTX drops and merges them. The cache would start the
  // GPU's driver.
  std::vector options = {"--std=c++20", "--no-cache", "--brief-diagnostics=true"};
  const bool debug = target == "debug";
  const std::string architecture =
      debug ? "--gpu-architecture=compute_75"
            : fmt::format("--gpu-architecture=sm_{}", known_capability(std::stoi(std::string(target))));
  options.push_back(architecture.c_str());
  options.push_back(debug ? "-G" : "--ptxas-options=-v");
  if (minimal) options.push_back("--minimal");

  const std::string source(std::istreambuf_iterator<char>(std::cin), {});
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto& [name, text] : headers) {
    names.push_back(name.c_str());
    texts.push_back(text.c_str());
  }
  nvrtcProgram program = nullptr;
  nvrtcResult result = nvrtcCreateProgram(&program, source.c_str(), source_file_name, static_cast<int>(names.size()),
                                          texts.data(), names.data());
  for (const std::string& instance : instances) nvrtcAddNameExpression(program, instance.c_str());
  if (result == NVRTC_SUCCESS) result = nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());

  const std::string log = fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
  const std::string ptx = fetch(program, nvrtcGetPTXSize, nvrtcGetPTX);
  std::cerr << log.substr(0, longest_log);
  if (result == NVRTC_ERROR_OUT_OF_MEMORY || ptx.size() > longest_ptx ||
      log.find("error: out of memory") != std::string::npos) {
    return status_out_of_memory;
  }
  if (result == NVRTC_ERROR_COMPILATION) return status_rejected;
  if (result != NVRTC_SUCCESS) {
    std::cerr << nvrtcGetErrorString(result);
    return status_broken;
  }
  if (debug) print_entries(ptx, program, instances);
  std::cout << '\n' << ptx << std::flush;
  return 0;
}

}  // namespace
}  // namespace gridscope

int main() {
  using namespace gridscope;
  // A sanitizer reserves terabytes, and could map nothing more under the limit.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  limit_own_memory(compile_memory_limit);
#endif
  std::set_new_handler([] { std::_Exit(status_out_of_memory); });
  const bool has_builtins = load_builtins();
  std::ios::sync_with_stdio(false);
  std::string headers;
  std::string target;
  std::string folder;
  std::getline(std::cin >> headers >> target, folder);
  const Headers texts = headers == "toolkit" ? toolkit_headers(trimmed(folder)) : Headers();
  // NVRTC reads any file that a directive names and echoes it in its errors, and a source may be someone else's. A
  // process with no descriptors to spare can open nothing, however the directive is spelled.
  if (!has_builtins || !give_up_files()) {
    std::cerr << "It could not load NVRTC's built-ins and give up access to files.";
    return status_broken;
  }
  std::vector<std::string> instances;
  for (std::string line; std::getline(std::cin, line) && !line.empty();) instances.push_back(line);
  // Nothing needs tearing down, and a sanitizer's checks at exit could not open what they read.
  std::_Exit(compile(headers == "minimal", texts, target, instances));
}
