#include "app/platform/zeroed_array.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "app/base/error.hpp"
#include "app/base/words.hpp"

namespace gridscope {

namespace {

/// From this size on, `calloc` might clear memory that is never touched.
constexpr std::size_t least_mapped_bytes = std::size_t{1} << 20;

}  // namespace

void release_zeroed(void* memory, std::size_t bytes) noexcept {
  bytes >= least_mapped_bytes ? void(munmap(memory, bytes)) : std::free(memory);
}

void* allocate_zeroed(std::size_t bytes, Density density) {
  const bool mapped = bytes >= least_mapped_bytes;
  void* memory = mapped
                     ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                     : std::calloc(std::max<std::size_t>(bytes, 1), 1);
  if (memory == nullptr || memory == MAP_FAILED) {
    throw Error("This computer has no memory left for {} more. Choose a smaller launch.",
                counted(static_cast<Count>(bytes), "byte"));
  }
  // With small pages, a large launch spends more time in page faults than in the kernel.
  if (mapped) madvise(memory, bytes, density == Density::sparse ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
  return memory;
}

}  // namespace gridscope
