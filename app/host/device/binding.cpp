#include "app/host/device/binding.hpp"

#include <numeric>
#include <ranges>

#include "app/launch/captured.hpp"

namespace gridscope {
namespace {

constexpr Count pointer_bytes = sizeof(Address);
/// After this many arrays, further allocations share one array for each type.
constexpr std::size_t most_own_arrays = 40;
/// A pointer below this address is null, or points to a member of what a null pointer points to.
constexpr Address first_host_address = 4096;

CapturedArray& array_in(Capture& capture, record::Region region) {
  return capture.arrays[region - record::first_allocation_region];
}

/// A large struct, such as one of whole arrays, is shown as the numbers in it.
ElementType as_shown(const ElementType& element) {
  constexpr Count largest_element = 1024;
  if (element.bytes <= largest_element || !element.pointers.empty()) return element;
  return {name_of(element.number), element.number.bytes(), element.number};
}

/// Calls `visit(offset, member)` for each pointer in these bytes of an array.
void for_each_pointer(const ElementType& element, const Range& bytes, const auto& visit) {
  if (element.pointers.empty()) return;
  for (Count start = bytes.begin; start + element.bytes <= bytes.end; start += element.bytes) {
    for (const PointerMember& member : element.pointers) visit(start + member.offset, member);
  }
}

/// Returns the stretches of an array, in bytes, whose marks pass the test.
Ranges marked(const PackedMarks& marks, const Range& elements, Count element_bytes, bool (*test)(record::Mark)) {
  Ranges ranges;
  marks.for_each_use(elements, [&](record::Mark mark, const Range& run) {
    if (test(mark))
      ranges.add({(run.begin - elements.begin) * element_bytes, (run.end - elements.begin) * element_bytes});
  });
  return ranges;
}

void note_unset(const WatchRecord& watched, const Placement& placement, Effect& effect) {
  const auto left = watched.left_unset.find(placement.region);
  if (left == watched.left_unset.end()) return;
  const auto own = [&](const Ranges& bytes) { return bytes.shifted(-placement.offset).within(effect.written); };
  effect.unset = own(left->second.copied);
  for (const auto& [source, bytes] : left->second.results) effect.spoiled.add(own(bytes));
}

/// Copies a page at a time, as the contents may be on a GPU and there may be many stretches.
void copy_written(const Contents& from, Count start, const Ranges& written, Bytes& into) {
  constexpr Count page_bytes = Count{1} << 18;
  std::vector<std::byte> page;
  Count page_start = 0;
  for (Range stretch : written.stretches()) {
    while (stretch.begin < stretch.end) {
      if (stretch.begin >= page_start + std::ssize(page)) {
        page_start = stretch.begin;
        page.resize(std::min(page_bytes, written.end() - page_start));
        from.read(start + page_start, page);
      }
      const Count bytes = std::min(stretch.end, page_start + std::ssize(page)) - stretch.begin;
      into.write(stretch.begin, std::span(page).subspan(stretch.begin - page_start, bytes));
      stretch.begin += bytes;
    }
  }
}

}  // namespace

Binding::Binding(const HostKernel& kernel, const Bytes& arguments, Allocations& allocations, Modules& modules)
    : allocations_(allocations), capture_{.signature = signature_of(*kernel.program), .arguments = arguments} {
  const Program& program = *kernel.program;
  for (const Symbol& symbol : program.code.symbols) {
    const auto declared = program.declared.find(symbol.region);
    if (declared == program.declared.end() || symbol.space == record::Space::shared) continue;
    Allocation& variable = modules.variable(kernel.module, symbol.name);
    placed_[&variable] = regions_[symbol.region][0] = placements_.size();
    placements_.push_back({&variable, symbol.region, 0, declared->second.element, declared->second.name, true});
  }
  for (Count offset = 0; offset + pointer_bytes <= arguments.size(); offset += pointer_bytes)
    bind_argument(program, offset);
  fill_arrays();
}

void Binding::bind_argument(const Program& program, Count offset) {
  const auto address = capture_.arguments.get<Address>(offset);
  const auto parameter = std::ranges::find_if(program.parameters, [&](const Parameter& each) {
    return each.offset >= offset && each.offset < offset + pointer_bytes;
  });
  const bool is_described = parameter != program.parameters.end();
  if (is_described && parameter->element) {
    capture_.arguments.put(offset, engine_address(address, *parameter->element, parameter->name));
    return;
  }
  // A pointer may travel as an integer, or in a member that the debug information does not describe.
  if (is_described && (parameter->type.bytes() < pointer_bytes || parameter->type.is_floating())) return;
  if (const Allocation* allocation = allocations_.find(address))
    capture_.arguments.put(offset, engine_address(address, {}, allocation->name.empty() ? "memory" : allocation->name));
}

std::uint64_t Binding::engine_address(Address address, const ElementType& element, const std::string& name) {
  if (address < first_host_address) return address;
  Allocation* allocation = allocations_.find(address);
  if (record::region_of(address) == record::heap_region)
    throw Error("The kernel gets memory from an earlier kernel's malloc or new, which gridscope does not support.");
  if (allocation == nullptr || allocation->freed) {
    const std::uint64_t stray =
        stray_address(allocation == nullptr ? Whereabouts::host : Whereabouts::freed, name, element);
    strays_.try_emplace(record::region_of(stray), address);
    return stray;
  }
  const Placement& placement = placements_[place(*allocation, as_shown(element), name)];
  return record::address_of(placement.region) + placement.offset + allocation->offset_of(address);
}

std::uint64_t Binding::stray_address(Whereabouts where, const std::string& name, const ElementType& element) {
  const bool crowded = capture_.arrays.size() >= most_own_arrays;
  for (const auto& [region, address] : strays_) {
    const CapturedArray& array = array_in(capture_, region);
    if (array.where == where && (crowded || array.name == name)) return record::address_of(region);
  }
  return record::address_of(add_array({.name = name, .where = where}, element));
}

std::size_t Binding::place(Allocation& allocation, const ElementType& element, const std::string& name) {
  const auto [known, is_new] = placed_.try_emplace(&allocation, placements_.size());
  if (!is_new) {
    // Pointers of two types lead into one allocation. The smaller element is taken, as it tells more accesses apart.
    Placement& placement = placements_[known->second];
    const bool alone = !placement.is_named && regions_[placement.region].size() == 1;
    if (alone && element.bytes < placement.element.bytes && placement.element.pointers.empty())
      placement.element = element;
    return known->second;
  }
  Placement placement{&allocation, 0, 0, element, name};
  if (capture_.arrays.size() >= most_own_arrays) {
    const auto backwards = std::views::reverse(placements_);
    const auto last = std::ranges::find_if(backwards, [&](const Placement& each) {
      return !each.is_named && each.element.name == element.name && each.element.bytes == element.bytes;
    });
    if (last != backwards.end()) {
      const Count step = std::lcm(element.bytes, Count{256});
      placement.region = last->region;
      // An overrun lands in the gap, where it is found.
      constexpr Count widest_gap = Count{1} << 16;
      const Count gap = std::clamp(last->allocation->bytes, step, std::max(step, widest_gap));
      placement.offset = last->offset + ceil_div(last->allocation->bytes + gap, step) * step;
    }
  }
  if (placement.region == 0) placement.region = add_array({.name = name}, element);
  placement.name = array_in(capture_, placement.region).name;
  regions_[placement.region][placement.offset] = placements_.size();
  placements_.push_back(std::move(placement));
  return known->second;
}

record::Region Binding::add_array(CapturedArray array, const ElementType& element) {
  const auto region = static_cast<record::Region>(record::first_allocation_region + capture_.arrays.size());
  if (region >= record::frame_region)
    throw Error("The kernel reaches memory of more types than gridscope has room for.");
  if (std::ranges::count(capture_.arrays, array.name, &CapturedArray::name) > 0)
    array.name += fmt::format("#{}", region);
  array.element_bytes = std::max<Count>(element.bytes, 1);
  capture_.arrays.push_back(std::move(array));
  return region;
}

void Binding::fill_arrays() {
  std::vector<Bytes> given;
  // The list grows as pointers are found.
  while (given.size() < placements_.size()) {
    const Placement placement = placements_[given.size()];
    Bytes contents = before_.emplace_back(allocations_.contents_of(*placement.allocation));
    for_each_pointer(placement.element, {0, contents.size()}, [&](Count offset, const PointerMember& member) {
      const auto address = contents.get<Address>(offset);
      const bool is_one = contents.size() == placement.element.bytes || allocations_.find(address) == nullptr;
      const std::string base = placement.name.substr(0, 40);
      const std::string name = is_one ? (member.name.empty() ? "*" + base : base + member.name)
                                      : fmt::format("{}[{}]{}", base, offset / placement.element.bytes, member.name);
      contents.put(offset, engine_address(address, member.target ? *member.target : placement.element, name));
    });
    given.push_back(std::move(contents));
  }
  for (const auto& [region, parts] : regions_) {
    const auto [last_offset, last] = *parts.rbegin();
    const Placement& placement = placements_[last];
    if (placement.is_named) {
      capture_.variables[placement.name] = given[last];
      continue;
    }
    CapturedArray& array = array_in(capture_, region);
    const Count element_bytes = array.element_bytes = std::max<Count>(placement.element.bytes, 1);
    const Allocation& allocation = *placement.allocation;
    array.element = placement.element.name;
    array.number = name_of(placement.element.number);
    array.shape = {{(last_offset + allocation.bytes) / element_bytes}};
    array.partial = parts.size() > 1;
    array.preset = allocation.is_on_host() || allocation.set_by_host.bytes.total() == allocation.bytes;
    array.contents = given[last];
    array.unset = allocation.unset;
    if (parts.size() > 1) {
      join_parts(parts, given, array);
    } else if (allocation.pitch > 0 && allocation.pitch % element_bytes == 0) {
      array.shape = {{allocation.pitch / element_bytes, allocation.bytes / allocation.pitch}, 2};
      array.padding = (allocation.pitch - allocation.row_bytes) / element_bytes;
    }
  }
}

void Binding::join_parts(const std::map<Count, std::size_t>& parts, const std::vector<Bytes>& given,
                         CapturedArray& array) const {
  array.contents = Bytes(parts.rbegin()->first + given[parts.rbegin()->second].size());
  array.unset = {};
  Count end = 0;
  for (const auto [start, part] : parts) {
    in_parts({0, given[part].size()}, [&](Count offset, std::span<std::byte> bytes) {
      given[part].read(offset, bytes);
      array.contents.write(start + offset, bytes);
    });
    for (const Range& unset : placements_[part].allocation->unset.stretches())
      array.unset.add(Range{start + unset.begin, start + unset.end});
    array.gaps.add(Range{std::exchange(end, start + given[part].size()), start});
  }
}

Address Binding::program_address(std::uint64_t address) const {
  const record::Region region = record::region_of(address);
  if (const auto stray = strays_.find(region); stray != strays_.end())
    return stray->second + record::offset_of(address);
  const auto parts = regions_.find(region);
  if (parts == regions_.end()) return address;
  const auto after = parts->second.upper_bound(std::max<Count>(record::offset_of(address), 0));
  const Placement& placement = placements_[std::prev(after)->second];
  return placement.allocation->address + (record::offset_of(address) - placement.offset);
}

std::vector<Effect> Binding::effects_of(const LaunchRun& run) const {
  const Trace& trace = run.trace;
  std::vector<Effect> effects(placements_.size());
  for (std::size_t i = 0; i < effects.size(); ++i) {
    const Placement& placement = placements_[i];
    const std::optional<std::size_t> array = trace.launch->array_in(placement.region);
    if (!array) continue;
    const ArrayRecord& record = trace.summary->arrays[*array];
    const Count bytes = trace.launch->arrays[*array].element.bytes;
    const Range elements{placement.offset / bytes, (placement.offset + placement.allocation->bytes) / bytes};
    Effect& effect = effects[i];
    effect.read =
        marked(record.marks, elements, bytes, [](record::Mark mark) { return (mark & record::was_read) != 0; });
    effect.written = marked(record.marks, elements, bytes, record::was_written);
    if (effect.written.empty() || !record.contents) continue;
    effect.stored = marked(record.marks, elements, bytes,
                           [](record::Mark mark) { return record::strongest_access(mark) == record::Access::write; });
    if (run.report.race_check) note_unset(run.report.race_check->watched, placement, effect);
  }
  add_contents(*trace.launch, trace.summary->arrays, effects);
  return effects;
}

void Binding::add_contents(const Launch& launch, const std::vector<ArrayRecord>& records,
                           std::vector<Effect>& effects) const {
  for (std::size_t i = 0; i < effects.size(); ++i) {
    const Placement& placement = placements_[i];
    Effect& effect = effects[i];
    const std::optional<std::size_t> array = launch.array_in(placement.region);
    if (!array || effect.written.empty() || !records[*array].contents) continue;
    effect.contents = before_[i];
    copy_written(*records[*array].contents, placement.offset, effect.written, effect.contents);
    for (const Range& stretch : effect.written.stretches()) {
      for_each_pointer(placement.element, stretch, [&](Count offset, const PointerMember& /*member*/) {
        const auto address = effect.contents.get<std::uint64_t>(offset);
        // Host pointers share a region, so one that the kernel left alone is known only by what was there.
        const auto old = before_[i].get<Address>(offset);
        const bool kept = strays_.contains(record::region_of(address)) && old >= first_host_address &&
                          allocations_.find(old) == nullptr;
        effect.contents.put(offset, kept ? old : program_address(address));
      });
    }
  }
}

std::vector<MemoryUse> Binding::apply(const std::vector<Effect>& effects) const {
  std::vector<MemoryUse> uses;
  for (std::size_t i = 0; i < effects.size(); ++i) {
    Allocation& allocation = *placements_[i].allocation;
    const Effect& effect = effects[i];
    allocation.read.add(effect.read);
    allocation.written.add(effect.written);
    allocation.element_bytes = placements_[i].element.bytes;
    allocation.number = placements_[i].element.number;
    uses.push_back(
        {&allocation, effect.read.without(effect.written), effect.written.without(effect.stored), effect.stored});
    if (effect.contents.empty()) continue;
    uses.back().changes = effect.contents != before_[i];
    allocation.unset = allocation.unset.without(effect.written);
    allocation.unset.add(effect.unset);
    if (!allocation.is_on_host()) {
      allocation.contents = effect.contents;
      continue;
    }
    in_parts({effect.written.stretches().front().begin, effect.written.end()},
             [&](Count offset, std::span<std::byte> part) {
               effect.contents.read(offset, part);
               allocations_.write(allocation.address + offset, part);
             });
  }
  return uses;
}

}  // namespace gridscope
