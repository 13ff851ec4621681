#include "app/host/device/allocations.hpp"

#include <fmt/format.h>
#include <cstring>

#include "kernels/record/fill.hpp"

namespace gridscope {
namespace {

/// A pointer this far outside an allocation is still taken to belong to it.
constexpr Count margin = Count{1} << 20;

/// Host code sets managed memory unseen, so each of its words holds this until then.
constexpr std::uint32_t unset_word = 0xCDCB'C9C7;
/// Larger managed memory starts as zeros and counts as set, as filling it would take real memory.
constexpr Count most_filled_bytes = Count{1} << 30;

Ranges still_unset(const Ranges& unset, const Bytes& contents) {
  constexpr Count word_bytes = sizeof unset_word;
  Ranges alike;
  for (const Range& stretch : unset.stretches()) {
    in_parts({ceil_div(stretch.begin, word_bytes) * word_bytes, stretch.end + word_bytes - 1},
             [&](Count offset, std::span<std::byte> part) {
               contents.read(offset, part);
               for (Count at = 0; at + word_bytes <= std::ssize(part); at += word_bytes) {
                 if (std::memcmp(&part[at], &unset_word, word_bytes) == 0)
                   alike.add(Range{offset + at, offset + at + word_bytes});
               }
             });
  }
  // Among much data, a single word may be alike by chance.
  constexpr Count much_data = Count{1} << 16;
  Ranges certain;
  for (const Range& stretch : alike.stretches()) {
    if (contents.size() < much_data || stretch.end - stretch.begin > word_bytes) certain.add(stretch);
  }
  return certain;
}

}  // namespace

std::string Allocation::title() const { return name.empty() ? fmt::format("the memory from {}", made.text()) : name; }

Allocation* Allocations::add(Allocation allocation) {
  const bool is_filled = allocation.kind == MemoryKind::managed && allocation.bytes <= most_filled_bytes;
  if (!allocation.is_variable && (is_filled || !allocation.is_on_host())) allocation.unset = Range{0, allocation.bytes};
  if (allocation.kind != MemoryKind::registered) {
    if (allocation.bytes < 0 || allocation.bytes > (allocation.is_on_host() ? device_memory_bytes : free_bytes()))
      return nullptr;
    const Address end = next_ + (ceil_div(allocation.bytes, margin) + 3) * margin;
    allocation.address = next_ + margin;
    if (end > runtime::device_address_end) return nullptr;
    if (allocation.is_on_host() &&
        !process_.map(allocation.address, allocation.bytes, allocation.unset.empty() ? 0 : unset_word))
      return nullptr;
    next_ = end;
  }
  if (!allocation.is_on_host()) {
    allocation.contents = Bytes(allocation.bytes);
    if (!allocation.unset.empty()) allocation.contents.fill({0, allocation.bytes}, std::byte{record::unset_byte});
    used_ += allocation.bytes;
  }
  std::unique_ptr<Allocation>& place = by_address_[allocation.address];
  place = std::make_unique<Allocation>(std::move(allocation));
  return place.get();
}

void Allocations::release(Allocation& allocation, const Site& site) {
  allocation.freed = site;
  allocation.contents = {};
  switch (allocation.kind) {
    case MemoryKind::device: used_ -= allocation.bytes; break;
    case MemoryKind::managed:
    case MemoryKind::pinned: process_.unmap(allocation.address, allocation.bytes); break;
    case MemoryKind::registered: unregistered_.push_back(std::move(by_address_.extract(allocation.address).mapped()));
  }
}

Allocation* Allocations::find(Address address) {
  const bool ours = address >= runtime::first_device_address && address < runtime::device_address_end;
  const Count slack = ours ? margin : 0;
  const auto after = by_address_.upper_bound(address + slack);
  if (after == by_address_.begin()) return nullptr;
  Allocation& nearest = *std::prev(after)->second;
  const Count offset = nearest.offset_of(address);
  return offset >= -slack && offset < nearest.bytes + slack ? &nearest : nullptr;
}

const Allocation* Allocations::live_at(Address address) {
  const Allocation* allocation = find(address);
  const Count offset = allocation == nullptr ? -1 : allocation->offset_of(address);
  return offset >= 0 && offset < allocation->bytes && !allocation->freed ? allocation : nullptr;
}

bool Allocations::any_registered(Address address, Count bytes) const {
  const auto after = by_address_.lower_bound(address + bytes);
  return after != by_address_.begin() && std::prev(after)->first + std::prev(after)->second->bytes > address;
}

std::vector<Allocation*> Allocations::all() {
  std::vector<Allocation*> all;
  all.reserve(by_address_.size());
  for (const auto& [address, allocation] : by_address_) all.push_back(allocation.get());
  return all;
}

Count Allocations::read(Address address, std::span<std::byte> into) {
  const Allocation* allocation = find(address);
  if (allocation == nullptr || allocation->is_on_host()) return process_.read(address, into);
  const Count offset = allocation->offset_of(address);
  if (offset < 0 || offset + std::ssize(into) > allocation->contents.size()) return 0;
  allocation->contents.read(offset, into);
  return std::ssize(into);
}

Count Allocations::write(Address address, std::span<const std::byte> from) {
  Allocation* allocation = find(address);
  if (allocation == nullptr || allocation->is_on_host()) return process_.write(address, from);
  const Count offset = allocation->offset_of(address);
  if (offset < 0 || offset + std::ssize(from) > allocation->contents.size()) return 0;
  allocation->contents.write(offset, from);
  return std::ssize(from);
}

Bytes Allocations::contents_of(Allocation& allocation) {
  if (!allocation.is_on_host()) return allocation.contents;
  Bytes contents(allocation.bytes);
  in_parts({0, allocation.bytes}, [&](Count offset, std::span<std::byte> part) {
    contents.write(offset, part.first(process_.read(allocation.address + offset, part)));
  });
  allocation.unset = still_unset(allocation.unset, contents);
  return contents;
}

}  // namespace gridscope
