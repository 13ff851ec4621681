// gridscope-compile: CUDA C++ on stdin, debug PTX on stdout, the compiler's messages on stderr.

#include <nvrtc.h>

#include <array>
#include <iostream>
#include <iterator>
#include <string>

#include "app/compile/nvrtc.hpp"
#include "app/platform/process.hpp"

int main() {
  // AddressSanitizer reserves terabytes, and could map nothing more under the limit.
#ifndef __SANITIZE_ADDRESS__
  gridscope::limit_own_memory(gridscope::compile_memory_limit);
#endif
  const std::string source(std::istreambuf_iterator<char>(std::cin), {});

  // Debug PTX follows the source, one access for each; optimised PTX drops and merges them.
  constexpr std::array options = {"-G", "--fmad=false", "--std=c++20", "--gpu-architecture=compute_75"};
  nvrtcProgram program = nullptr;
  nvrtcResult result = nvrtcCreateProgram(&program, source.c_str(), gridscope::source_file_name, 0, nullptr, nullptr);
  if (result == NVRTC_SUCCESS) result = nvrtcCompileProgram(program, options.size(), options.data());

  const auto fetch = [&](auto get_size, auto get_text) {
    std::size_t size = 0;
    if (get_size(program, &size) != NVRTC_SUCCESS || size == 0) return std::string();
    std::string text(size, '\0');
    get_text(program, text.data());
    text.pop_back();
    return text;
  };
  const std::string log = fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog);
  if (result == NVRTC_SUCCESS) {
    std::cout << fetch(nvrtcGetPTXSize, nvrtcGetPTX);
  } else {
    std::cerr << (log.empty() ? nvrtcGetErrorString(result) : log);
  }
  nvrtcDestroyProgram(&program);
  return result == NVRTC_SUCCESS ? 0 : 1;
}
