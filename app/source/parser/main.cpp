// gridscope-parse takes CUDA C++ on stdin, and puts its serialised `Syntax` on stdout.

#include <llvm/Support/thread.h>

#include <cstdlib>
#include <iostream>
#include <iterator>
#include <new>

#include "app/platform/files.hpp"
#include "app/platform/system.hpp"
#include "app/source/child_limits.hpp"
#include "app/source/parser/read_source.hpp"

int main() try {
  using namespace gridscope;
  // Clang recurses once for each bracket, and junk in host code must not hide a kernel.
  constexpr unsigned stack_bytes = 512 << 20;
  // A sanitizer reserves terabytes, and could map nothing more under the limit.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  limit_own_memory(compile_memory_limit);
#endif
  std::ios::sync_with_stdio(false);
  std::set_new_handler([] { std::_Exit(status_out_of_memory); });
  const auto stand_in = [](const char* name) { return read_file(resource_path("include") / name); };
  const parser::StandIns stand_ins{stand_in("parser_prelude.cuh"), stand_in("c_library.cuh"), stand_in("std.cuh"),
                                   stand_in("cooperative_groups.cuh")};
  llvm::thread(std::optional(stack_bytes), [&] {
    const std::string source(std::istreambuf_iterator<char>(std::cin), {});
    std::cout << serialised(parser::read_source(source, stand_ins)) << std::flush;
    // Tearing Clang down would only take time.
    std::_Exit(0);
  }).join();
} catch (const std::exception& error) {
  std::cerr << error.what();
  return gridscope::status_broken;
}
