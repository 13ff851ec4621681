// This file stands in front of the C library's allocator, to know how long a host buffer is.

#include <atomic>

#include "app/platform/runtime/runtime.hpp"

extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t count, std::size_t bytes);
void* __libc_realloc(void* block, std::size_t bytes);
void __libc_free(void* block);
}

namespace gridscope::runtime {
namespace {

constexpr int table_bits = 14;

/// Where two blocks need one entry, the larger keeps it. A copy is not checked against a block that has no entry.
std::array<Block, 1 << table_bits> table;
std::atomic_flag busy;

class Lock {
 public:
  Lock() {
    while (busy.test_and_set(std::memory_order_acquire)) {
    }
  }
  ~Lock() { busy.clear(std::memory_order_release); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
};

Block& place_of(Word start) { return table[start * 0x9E37'79B9'7F4A'7C15 >> (64 - table_bits)]; }

void* noted(void* block, std::size_t bytes) {
  const Lock lock;
  if (Block& place = place_of(word_of(block)); block != nullptr && bytes >= place.bytes)
    place = {word_of(block), bytes};
  return block;
}

void forget(void* block) {
  const Lock lock;
  if (Block& place = place_of(word_of(block)); place.start == word_of(block)) place = {};
}

}  // namespace

Block heap_block_at(Word address) {
  const Lock lock;
  if (place_of(address).start == address) return place_of(address);
  for (const Block& block : table) {
    if (address - block.start < block.bytes) return block;
  }
  return {};
}

extern "C" {

void* malloc(std::size_t bytes) noexcept { return noted(__libc_malloc(bytes), bytes); }

void* calloc(std::size_t count, std::size_t bytes) noexcept {
  return noted(__libc_calloc(count, bytes), count * bytes);
}

void* realloc(void* block, std::size_t bytes) noexcept {
  forget(block);
  return noted(__libc_realloc(block, bytes), bytes);
}

void free(void* block) noexcept {
  if (word_of(block) >= first_device_address && word_of(block) < device_address_end) {
    send_call(call_here("free", {word_of(block)}));
    return;
  }
  forget(block);
  __libc_free(block);
}

}  // extern "C"

}  // namespace gridscope::runtime
