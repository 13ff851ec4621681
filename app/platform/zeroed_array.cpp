#include "app/platform/zeroed_array.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "app/base/error.hpp"
#include "app/base/words.hpp"

namespace gridscope {

void* allocate_zeroed(std::size_t bytes) {
  void* memory = std::calloc(std::max<std::size_t>(bytes, 1), 1);
  if (memory == nullptr) {
    throw Error("This computer has no memory left for {} more. Choose a smaller launch.",
                counted(static_cast<Count>(bytes), "byte"));
  }
  // With small pages, a large launch spends more time in page faults than in the kernel.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* start = memory;
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
  return memory;
}

}  // namespace gridscope
