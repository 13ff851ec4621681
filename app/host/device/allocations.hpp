#pragma once

// The memory that a whole program has from CUDA.

#include <map>
#include <optional>

#include "app/host/device/ranges.hpp"
#include "app/host/process/host_process.hpp"
#include "app/host/site.hpp"

namespace gridscope {

enum class MemoryKind : std::uint8_t { device, managed, pinned, registered };

/// What the host did to an allocation in one direction: the bytes, and the last call.
struct Traffic {
  Ranges bytes;
  Site site;
};

struct Allocation {
  MemoryKind kind = MemoryKind::device;
  Count bytes = 0;
  /// The host's variable that was set to it, or the `__device__` or `__constant__` variable that it is.
  std::string name;
  Site made;
  bool is_variable = false;
  /// Both 0 unless it is pitched.
  Count pitch = 0;
  Count row_bytes = 0;
  /// It is from cudaMallocAsync, and outlives a reset.
  bool pooled = false;

  Address address = 0;
  std::optional<Site> freed;
  /// Of device memory. The other kinds lie in the program's process.
  Bytes contents;

  Traffic set_by_host;
  Traffic fetched_by_host;
  /// By all launches together, and the size of the elements that the last took it for.
  Ranges read;
  Ranges written;
  Count element_bytes = 0;

  bool is_on_host() const { return kind != MemoryKind::device; }
  Count offset_of(Address place) const { return static_cast<Count>(place - address); }
  /// Its name, or "the memory from main.cu:12".
  std::string title() const;
};

/// As much as the device claims to have. Only what is written takes any of this computer's memory.
inline constexpr Count device_memory_bytes = Count{16} << 30;

/// No address is given out twice, so a pointer says which allocation it belongs to even after that is freed.
class Allocations {
 public:
  explicit Allocations(HostProcess& process) : process_(process) {}

  /// Gives it an address, unless it is registered. Null if there is no room.
  Allocation* add(Allocation allocation);
  void release(Allocation& allocation, const Site& site);
  /// The one that the address is in or near, freed or not. Null for plain host memory.
  Allocation* find(Address address);
  /// The one that it is inside, unless that is freed.
  const Allocation* live_at(Address address);
  /// Whether any of these bytes is registered.
  bool any_registered(Address address, Count bytes) const;
  std::vector<Allocation*> all();
  Count free_bytes() const { return device_memory_bytes - used_; }

  /// Of any kind of memory; each returns how many of the bytes are there.
  Count read(Address address, std::span<std::byte> into);
  Count write(Address address, std::span<const std::byte> from);
  Bytes contents_of(const Allocation& allocation);

 private:
  HostProcess& process_;
  std::map<Address, std::unique_ptr<Allocation>> by_address_;
  /// Plain host memory again, and kept for those who still point to them.
  std::vector<std::unique_ptr<Allocation>> unregistered_;
  Address next_ = runtime::first_device_address;
  Count used_ = 0;
};

}  // namespace gridscope
