#include "app/platform/zeroed_array.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "app/base/error.hpp"
#include "app/base/words.hpp"

namespace gridscope {

namespace {

/// More than this is for an array that is touched only here and there, and may be larger than the machine's memory.
constexpr std::size_t most_dense_bytes = std::size_t{5} << 28;

}  // namespace

void release_zeroed(void* memory, std::size_t bytes) noexcept {
  bytes > most_dense_bytes ? void(munmap(memory, bytes)) : std::free(memory);
}

void* allocate_zeroed(std::size_t bytes) {
  const bool sparse = bytes > most_dense_bytes;
  void* memory = sparse
                     ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                     : std::calloc(std::max<std::size_t>(bytes, 1), 1);
  if (memory == nullptr || memory == MAP_FAILED) {
    throw Error("This computer has no memory left for {} more. Choose a smaller launch.",
                counted(static_cast<Count>(bytes), "byte"));
  }
  // With small pages, a large launch spends more time in page faults than in the kernel.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* start = memory;
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes, sparse ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
  return memory;
}

}  // namespace gridscope
