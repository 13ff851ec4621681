#pragma once

// Between a program's memory and a launch's arrays. An engine has each array at an address of its own, so pointers are
// changed on the way in and on the way out.

#include "app/host/device/modules.hpp"
#include "app/scene/capture.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

/// Where an allocation lies during a launch. If there are more than there are regions, the last ones share.
struct Placement {
  Allocation* allocation;
  record::Region region;
  Count offset;
  ElementType element;
  /// The array's.
  std::string name;
  /// Whether the kernel's code names it, as against being given a pointer to it.
  bool is_named = false;

  bool operator==(const Placement& other) const {
    return allocation == other.allocation && region == other.region && offset == other.offset;
  }
};

/// What a launch did to one placement, in the allocation's own bytes and addresses.
struct Effect {
  Ranges read;
  Ranges written;
  /// All of the allocation, if any was written.
  Bytes contents;
};

class Binding {
 public:
  /// Finds all that the kernel can reach from its arguments and its variables.
  Binding(const HostKernel& kernel, const Bytes& arguments, Allocations& allocations, Modules& modules);

  /// The shapes are plain rows, but for pitched memory.
  const Capture& capture() const { return capture_; }
  const std::vector<Placement>& placements() const { return placements_; }

  /// By the placements.
  std::vector<Effect> effects_of(const Trace& trace) const;
  void apply(const std::vector<Effect>& effects) const;

 private:
  void bind_argument(const Program& program, Count offset);
  std::uint64_t engine_address(Address address, const ElementType& element, const std::string& name);
  std::uint64_t stray_address(Whereabouts where, const std::string& name, const ElementType& element);
  Address program_address(std::uint64_t address) const;
  std::size_t place(Allocation& allocation, const ElementType& element, const std::string& name);
  record::Region add_array(CapturedArray array, const ElementType& element);
  void fill_arrays();

  Allocations& allocations_;
  Capture capture_;
  std::vector<Placement> placements_;
  /// By the placements, as the program has them.
  std::vector<Bytes> before_;
  std::map<const Allocation*, std::size_t> placed_;
  /// For each region, its placements by their offsets.
  std::map<record::Region, std::map<Count, std::size_t>> regions_;
  /// The program's address for each stray pointer's region.
  std::map<record::Region, Address> strays_;
};

}  // namespace gridscope
