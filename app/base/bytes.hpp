#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "app/base/dim3.hpp"

namespace gridscope {

/// This row of bytes is cheap to copy: copies share each piece until one of them changes it. Pieces that were never
/// written take no memory, and those of one `fill` are kept once.
class Bytes {
 public:
  Bytes() = default;
  /// The bytes start as zeros.
  explicit Bytes(Count size);
  explicit Bytes(std::span<const std::byte> contents);

  Count size() const { return size_; }
  bool empty() const { return size_ == 0; }

  /// A read past the end gives zeros.
  void read(Count offset, std::span<std::byte> into) const;
  /// A write or a fill must stay inside the row.
  void write(Count offset, std::span<const std::byte> from);
  void fill(const Range& places, std::byte value);

  template <class T>
  T get(Count offset) const {
    T value{};
    read(offset, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  void put(Count offset, const auto& value) { write(offset, std::as_bytes(std::span(&value, 1))); }

  /// The comparison is quick where the two rows share their pieces.
  bool operator==(const Bytes& other) const;

 private:
  /// A null piece holds zeros.
  using Piece = std::shared_ptr<std::vector<std::byte>>;

  std::span<const std::byte> piece(Count number) const;
  Piece& own_place(Count number);

  std::shared_ptr<std::vector<Piece>> pieces_;
  Count size_ = 0;
};

/// Calls `visit(offset, buffer)` for consecutive parts of `places`, with a buffer as long as each.
void in_parts(const Range& places, const auto& visit) {
  constexpr Count part_bytes = Count{1} << 20;
  std::vector<std::byte> buffer(std::min(places.end - places.begin, part_bytes));
  for (Count offset = places.begin; offset < places.end; offset += part_bytes)
    visit(offset, std::span(buffer).first(std::min(part_bytes, places.end - offset)));
}

}  // namespace gridscope
