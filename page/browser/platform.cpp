// In a browser, these functions take the place of those of app/platform/ and of the GPU's driver.

#include <cstdlib>

#include "app/base/error.hpp"
#include "app/engine/gpu/device.hpp"
#include "app/pipeline/live/bundle.hpp"
#include "app/platform/files.hpp"
#include "app/platform/system.hpp"
#include "app/platform/zeroed_array.hpp"

namespace gridscope {

void* allocate_zeroed(std::size_t bytes, Density /*density*/) {
  // WebAssembly cannot reserve memory without taking it.
  void* memory =
      std::cmp_less_equal(bytes, 2 * page_memory) ? std::calloc(std::max<std::size_t>(bytes, 1), 1) : nullptr;
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void release_zeroed(void* memory, std::size_t /*bytes*/, Density /*density*/) noexcept { std::free(memory); }

std::size_t machine_memory() { return page_memory; }

std::filesystem::path resource_path(const std::filesystem::path& relative) { return relative; }

std::string read_file(const std::filesystem::path& path) { throw Error("A live page cannot read {}.", path.string()); }

std::unique_ptr<gpu::Device> gpu::open_cuda_device() { throw Error("A live page has no GPU engine."); }

}  // namespace gridscope
