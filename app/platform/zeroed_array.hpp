#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "app/base/dim3.hpp"

namespace gridscope {

/// The density says whether memory will be touched in long stretches, or only here and there.
enum class Density : std::uint8_t { dense, sparse };

/// Returns memory that holds zeros. Large amounts take up memory only where they are touched.
void* allocate_zeroed(std::size_t bytes, Density density);
void release_zeroed(void* memory, std::size_t bytes, Density density) noexcept;

/// This array starts as zeros at no cost, where a vector would write every page.
template <class T>
  requires std::is_trivially_copyable_v<T>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  explicit ZeroedArray(Count size, Density density = Density::dense)
      : items_(static_cast<T*>(allocate_zeroed(size * sizeof(T), density)), Free{size * sizeof(T), density}),
        size_(size) {}

  Count size() const { return items_ ? size_ : 0; }
  T* data() { return items_.get(); }
  const T* data() const { return items_.get(); }
  T& operator[](Count i) { return data()[i]; }
  const T& operator[](Count i) const { return data()[i]; }
  std::span<T> span() { return {data(), static_cast<std::size_t>(size())}; }
  std::span<const T> span() const { return {data(), static_cast<std::size_t>(size())}; }

 private:
  struct Free {
    std::size_t bytes;
    Density density;
    void operator()(T* items) const { release_zeroed(items, bytes, density); }
  };
  std::unique_ptr<T, Free> items_;
  Count size_ = 0;
};

}  // namespace gridscope
