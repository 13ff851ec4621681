#pragma once

// These types hold the memory that a whole program has from CUDA.

#include <map>
#include <optional>

#include "app/base/ranges.hpp"
#include "app/host/process/host_process.hpp"
#include "app/host/site.hpp"
#include "app/program/number_type.hpp"

namespace gridscope {

enum class MemoryKind : std::uint8_t { device, managed, pinned, registered };

/// Traffic is what the host copied or set in one direction: the bytes, and the last call.
struct Traffic {
  Ranges bytes;
  Site site;
};

struct Allocation {
  MemoryKind kind = MemoryKind::device;
  Count bytes = 0;
  /// The name is that of the host's variable that points here, or of the `__device__` or `__constant__` variable
  /// itself.
  std::string name;
  Site made;
  bool is_variable = false;
  /// Both sizes are 0 unless the allocation is pitched.
  Count pitch = 0;
  Count row_bytes = 0;
  /// A pooled allocation is from cudaMallocAsync, and outlives a reset.
  bool pooled = false;

  Address address = 0;
  std::optional<Site> freed;
  /// Only device memory has its contents here. The other kinds lie in the program's process.
  Bytes contents;

  Traffic set_by_host;
  Traffic fetched_by_host;
  /// All launches together have read and written these bytes. The size of an element is the one that the last launch
  /// used.
  Ranges read;
  Ranges written;
  Count element_bytes = 0;
  NumberType number;
  /// Nothing has given these bytes a value. Host code may since have set some of managed memory.
  Ranges unset;
  /// These bytes hold results that were made from unset values. The key is the group of the launch that first used
  /// those.
  std::map<std::size_t, Ranges> spoiled;
  /// This is the number of the last work on the device that had the allocation, or 0.
  Count last_work = 0;

  bool is_on_host() const { return kind != MemoryKind::device; }
  Count offset_of(Address place) const { return static_cast<Count>(place - address); }
  /// Returns the name, or words such as "the memory from main.cu:12".
  std::string title() const;
};

/// The device claims to have this much. Only what is written takes any of this computer's memory.
inline constexpr Count device_memory_bytes = Count{16} << 30;

/// No address is given out twice, so a pointer says which allocation it belongs to even after that is freed.
class Allocations {
 public:
  explicit Allocations(HostProcess& process) : process_(process) {}

  /// Gives the allocation an address, unless it is registered memory. Returns null if there is no room.
  Allocation* add(Allocation allocation);
  void release(Allocation& allocation, const Site& site);
  /// Returns the allocation that the address is in or near, freed or not. Returns null for plain host memory.
  Allocation* find(Address address);
  /// Returns the allocation that the address is inside, unless that is freed.
  const Allocation* live_at(Address address);
  /// Returns whether any of these bytes is registered.
  bool any_registered(Address address, Count bytes) const;
  std::vector<Allocation*> all();
  Count free_bytes() const { return device_memory_bytes - used_; }

  /// These two functions work on any kind of memory. They return how many of the bytes exist.
  Count read(Address address, std::span<std::byte> into);
  Count write(Address address, std::span<const std::byte> from);
  /// Also brings `unset` up to date.
  Bytes contents_of(Allocation& allocation);

 private:
  HostProcess& process_;
  std::map<Address, std::unique_ptr<Allocation>> by_address_;
  /// These allocations are plain host memory again. They are kept because other objects still point to them.
  std::vector<std::unique_ptr<Allocation>> unregistered_;
  Address next_ = runtime::first_device_address;
  Count used_ = 0;
};

}  // namespace gridscope
