#include "app/base/bytes.hpp"

#include <algorithm>
#include <cstring>

namespace gridscope {
namespace {

constexpr Count piece_bytes = Count{1} << 16;

bool same(std::span<const std::byte> a, std::span<const std::byte> b) {
  return a.data() == b.data() || std::memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

Bytes::Bytes(Count size) : pieces_(std::make_shared<std::vector<Piece>>(ceil_div(size, piece_bytes))), size_(size) {}

Bytes::Bytes(std::span<const std::byte> contents) : Bytes(std::ssize(contents)) { write(0, contents); }

std::span<const std::byte> Bytes::piece(Count number) const {
  static const std::vector<std::byte> zeros(piece_bytes);
  const Piece& held = (*pieces_)[number];
  return std::span<const std::byte>(held ? *held : zeros).first(std::min(piece_bytes, size_ - number * piece_bytes));
}

Bytes::Piece& Bytes::own_place(Count number) {
  if (pieces_.use_count() > 1) pieces_ = std::make_shared<std::vector<Piece>>(*pieces_);
  return (*pieces_)[number];
}

void Bytes::read(Count offset, std::span<std::byte> into) const {
  while (!into.empty() && offset < size_) {
    const std::span<const std::byte> rest = piece(offset / piece_bytes).subspan(offset % piece_bytes);
    const std::size_t count = std::min(rest.size(), into.size());
    std::ranges::copy(rest.first(count), into.begin());
    into = into.subspan(count);
    offset += static_cast<Count>(count);
  }
  std::ranges::fill(into, std::byte{0});
}

void Bytes::write(Count offset, std::span<const std::byte> from) {
  while (!from.empty()) {
    const std::span<const std::byte> old = piece(offset / piece_bytes);
    const std::span<const std::byte> part =
        from.first(std::min<std::size_t>(from.size(), old.size() - offset % piece_bytes));
    if (!same(part, old.subspan(offset % piece_bytes))) {
      Piece& place = own_place(offset / piece_bytes);
      if (place.use_count() != 1) place = std::make_shared<std::vector<std::byte>>(old.begin(), old.end());
      std::ranges::copy(part, place->begin() + offset % piece_bytes);
    }
    from = from.subspan(part.size());
    offset += std::ssize(part);
  }
}

void Bytes::fill(const Range& places, std::byte value) {
  const auto filled = std::make_shared<std::vector<std::byte>>(std::min(piece_bytes, places.end - places.begin), value);
  for (Count offset = places.begin, count = 0; offset < places.end; offset += count) {
    count = std::min(places.end - offset, piece_bytes - offset % piece_bytes);
    count == piece_bytes ? void(own_place(offset / piece_bytes) = filled)
                         : write(offset, std::span(*filled).first(count));
  }
}

bool Bytes::operator==(const Bytes& other) const {
  if (size_ != other.size_) return false;
  for (Count i = 0; pieces_ != other.pieces_ && i < ceil_div(size_, piece_bytes); ++i) {
    if (!same(piece(i), other.piece(i))) return false;
  }
  return true;
}

}  // namespace gridscope
