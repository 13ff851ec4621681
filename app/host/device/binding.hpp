#pragma once

// A binding turns a program's memory into a launch's arrays, and back. An engine has each array at an address of its
// own, so pointers are changed on the way in and on the way out.

#include "app/host/device/modules.hpp"
#include "app/host/device/stream_order.hpp"
#include "app/pipeline/runner.hpp"
#include "app/scene/capture.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

/// A placement says where an allocation lies during a launch. If there are more allocations than regions, the last ones
/// share a region.
struct Placement {
  Allocation* allocation;
  record::Region region;
  Count offset;
  ElementType element;
  /// This is the name of the launch's array.
  std::string name;
  /// A placement is named if the kernel's code names it, and is not given a pointer to it.
  bool is_named = false;

  bool operator==(const Placement& other) const {
    return allocation == other.allocation && region == other.region && offset == other.offset;
  }
};

/// An effect is what a launch did to one placement, in the allocation's own bytes and addresses.
struct Effect {
  Ranges read;
  Ranges written;
  /// These are the written bytes that a plain store reached.
  Ranges stored;
  /// The launch copied unset values into these bytes, and wrote results that it made from such values into those.
  Ranges unset;
  Ranges spoiled;
  /// The contents are those of the whole allocation. They are empty if nothing was written.
  Bytes contents;
};

class Binding {
 public:
  /// Finds all that the kernel can reach from its arguments and its variables.
  Binding(const HostKernel& kernel, const Bytes& arguments, Allocations& allocations, Modules& modules);

  /// The arrays' shapes are plain rows, except for pitched memory.
  const Capture& capture() const { return capture_; }
  const std::vector<Placement>& placements() const { return placements_; }

  /// Returns an effect for each placement.
  std::vector<Effect> effects_of(const LaunchRun& run) const;
  /// Gives the effects the contents that the launch has left in its arrays.
  void add_contents(const Launch& launch, const std::vector<ArrayRecord>& records, std::vector<Effect>& effects) const;
  /// Changes the allocations, and returns how they were used.
  std::vector<MemoryUse> apply(const std::vector<Effect>& effects) const;

 private:
  void bind_argument(const Program& program, Count offset);
  std::uint64_t engine_address(Address address, const ElementType& element, const std::string& name);
  std::uint64_t stray_address(Whereabouts where, const std::string& name, const ElementType& element);
  Address program_address(std::uint64_t address) const;
  std::size_t place(Allocation& allocation, const ElementType& element, const std::string& name);
  record::Region add_array(CapturedArray array, const ElementType& element);
  void fill_arrays();
  void join_parts(const std::map<Count, std::size_t>& parts, const std::vector<Bytes>& given,
                  CapturedArray& array) const;

  Allocations& allocations_;
  Capture capture_;
  std::vector<Placement> placements_;
  /// These are the contents of each placement before the launch, with the program's own pointers.
  std::vector<Bytes> before_;
  std::map<const Allocation*, std::size_t> placed_;
  /// For each region, this holds its placements by their offsets.
  std::map<record::Region, std::map<Count, std::size_t>> regions_;
  /// This holds the program's address for each stray pointer's region.
  std::map<record::Region, Address> strays_;
};

}  // namespace gridscope
