#include "app/platform/zeroed_array.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "app/base/error.hpp"
#include "app/base/words.hpp"

namespace gridscope {

namespace {

/// `calloc` may clear memory that is never touched. But it can hand out the same pages again, which saves a program of
/// many launches from faulting them in each time.
bool is_mapped(std::size_t bytes, Density density) {
  return bytes >= std::size_t{1} << (density == Density::sparse ? 20 : 22);
}

}  // namespace

void release_zeroed(void* memory, std::size_t bytes, Density density) noexcept {
  is_mapped(bytes, density) ? void(munmap(memory, bytes)) : std::free(memory);
}

void* allocate_zeroed(std::size_t bytes, Density density) {
  // By default the allocator gives freed megabytes back to the system at once.
  [[maybe_unused]] static const int keeps_pages =
      mallopt(M_MMAP_THRESHOLD, 5 << 20) + mallopt(M_TRIM_THRESHOLD, 32 << 20);
  const bool mapped = is_mapped(bytes, density);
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
