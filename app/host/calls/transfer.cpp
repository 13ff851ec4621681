#include "app/host/calls/transfer.hpp"

#include "app/base/words.hpp"

namespace gridscope {
namespace {

struct End {
  CopyEnd place;
  /// The role is "destination" or "source".
  std::string_view role;
  /// Plain host memory has no allocation.
  Allocation* allocation;

  bool is_device() const { return allocation != nullptr && !allocation->is_on_host(); }
  std::string title() const {
    return allocation == nullptr ? "host" : allocation->name.empty() ? "device" : allocation->name;
  }
  /// Returns the distance from the first byte that is copied to just past the last.
  Count span(const Dim3& size) const {
    constexpr Count plenty = Count{1} << 60;
    return std::min(saturating_product(place.slice_pitch, size.z - 1), plenty) +
           std::min(saturating_product(place.pitch, size.y - 1), plenty) + std::min(size.x, plenty);
  }
  Address row(Count y, Count z) const { return place.address + y * place.pitch + z * place.slice_pitch; }
};

/// Explains sizes of which one is the other times the size of an element.
std::string cause_of_overrun(Count wanted, Count room) {
  const Count times = room > 0 && wanted % room == 0 ? wanted / room : 0;
  if (times != 2 && times != 4 && times != 8 && times != 16) return "";
  return fmt::format("That is {} times as much: one of the two sizes may lack its sizeof, or have it twice.", times);
}

enum class Writing : std::uint8_t { copy, set };

void require_size(const Context& context, const End& end, const Dim3& size, Writing writing) {
  if (size.x < 0 || size.y < 0 || size.z < 0)
    refuse_copy(context, fmt::format("{} is given a negative size.", context.name()), "An int may have overflowed.");
  const bool one_row = size.y == 1 && size.z == 1;
  const cudaError_t error = writing == Writing::copy && !one_row ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
  if (end.place.pitch >= size.x && size.z > 1 && end.place.slice_pitch < saturating_product(end.place.pitch, size.y)) {
    refuse_copy(context,
                fmt::format("{} is given slices of {}, but the {}'s ysize is {}.", context.name(),
                            counted(size.y, "row"), end.role, grouped(end.place.slice_pitch / end.place.pitch)),
                "", error);
  }
  if (end.place.pitch >= size.x || (one_row && (writing != Writing::copy || end.place.pitch == 0))) return;
  refuse_copy(context,
              fmt::format("{} is given rows of {}, but the {}'s pitch is {}.", context.name(), counted(size.x, "byte"),
                          end.role, grouped(end.place.pitch)),
              "A pitch is in bytes.", error);
}

void require_inside(const Context& context, const End& end, const Dim3& size) {
  if (end.place.address == 0)
    refuse_copy(context, fmt::format("The {} of {} is a null pointer.", end.role, context.name()));
  if (end.allocation == nullptr) return;
  const Allocation& allocation = *end.allocation;
  if (allocation.freed) {
    refuse_copy(context, fmt::format("The {} of {} is {}, which {} has freed.", end.role, context.name(),
                                     allocation.title(), allocation.freed->text()));
  }
  const Count offset = allocation.offset_of(end.place.address);
  if (offset >= 0 && end.span(size) <= allocation.bytes - offset) return;
  refuse_copy(context,
              fmt::format("{} needs {} of {}{}, which has {}.", context.name(), counted(end.span(size), "byte"),
                          allocation.title(), offset == 0 ? "" : fmt::format(" from byte {}", grouped(offset)),
                          grouped(allocation.bytes)),
              cause_of_overrun(end.span(size), allocation.bytes));
}

/// Returns how many bytes plain host memory has from there on, at most `wanted`. CUDA would not check this.
Count room_on_host(Context& context, const End& end, Count wanted) {
  if (end.allocation != nullptr) return wanted;
  const std::optional<HostVariable> variable = context.code.variable_at(end.place.address, context.call);
  const std::optional<Range> buffer = variable ? variable->addresses : context.process.heap_block_at(end.place.address);
  const Count room = buffer ? buffer->end - static_cast<Count>(end.place.address) : wanted;
  if (room >= wanted) return wanted;
  const bool is_pointer = variable && room == sizeof(Address);
  context.blame(FindingKind::bad_copy,
                fmt::format("{} needs {} of {}, which has {}.", context.name(), counted(wanted, "byte"),
                            variable ? variable->name : fmt::format("its {} on the host", end.role), grouped(room)),
                is_pointer ? fmt::format("If {0} is a pointer, pass {0} and not &{0}.", variable->name)
                           : cause_of_overrun(wanted, room));
  return room;
}

void require_direction(const Context& context, const End& to, const End& from, int kind) {
  if (kind == cudaMemcpyDefault) return;
  if (kind < cudaMemcpyHostToHost || kind > cudaMemcpyDeviceToDevice)
    refuse_copy(context, fmt::format("{} is given {} for its direction.", context.name(), kind), "",
                cudaErrorInvalidMemcpyDirection);
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  const bool fails = (to_device && to.allocation == nullptr) || (from_device && from.allocation == nullptr);
  if (!fails && (to_device || !to.is_device()) && (from_device || !from.is_device())) return;
  const auto side = [](bool device) { return device ? "device" : "host"; };
  const bool reversed = to_device != from_device && to.is_device() == from_device && from.is_device() == to_device;
  context.blame(
      FindingKind::bad_copy,
      fmt::format("{} is told to copy from {} to {}, but its source is {} memory and its destination is {} memory.",
                  context.name(), side(from_device), side(to_device), side(from.is_device()), side(to.is_device())),
      reversed ? "The direction or the pointers are the wrong way round: the destination comes first." : "");
  if (fails) throw Failure{cudaErrorInvalidValue};
}

/// Returns the bytes of the end's allocation that a copy of this size covers.
Ranges bytes_of(const End& end, const Dim3& size) {
  Ranges bytes;
  if (end.allocation == nullptr) return Range{0, size.x};
  for (Count row = 0; row < size.y * size.z; ++row) {
    const Count start = end.allocation->offset_of(end.row(row % size.y, row / size.y));
    bytes.add(Range{start, start + size.x});
  }
  return bytes;
}

/// Returns the bytes of the destination that get unset ones of the source.
Ranges copied_unset(const End& to, const End& from, const Dim3& size) {
  Ranges unset;
  for (Count row = 0; from.is_device() && !from.allocation->unset.empty() && row < size.y * size.z; ++row) {
    const Count source = from.allocation->offset_of(from.row(row % size.y, row / size.y));
    const Count shift = to.allocation->offset_of(to.row(row % size.y, row / size.y)) - source;
    const std::vector<Range>& all = from.allocation->unset.stretches();
    for (auto each = std::ranges::upper_bound(all, source, {}, &Range::end);
         each != all.end() && each->begin < source + size.x; ++each)
      unset.add(Range{std::max(each->begin, source) + shift, std::min(each->end, source + size.x) + shift});
  }
  return unset;
}

void note_traffic(const Context& context, Traffic& traffic, const Ranges& bytes) {
  bytes.stretches().size() == 1 ? traffic.bytes.add(bytes.stretches().front()) : traffic.bytes.add(bytes);
  traffic.site = context.site();
}

/// Notes all that a copy or a memset changes, but the contents. A memset's source has no allocation.
void note_transfer(Context& context, const End& to, const End& from, const Dim3& size) {
  const Ranges written = bytes_of(to, size);
  const Ranges read = bytes_of(from, size);
  std::vector<MemoryUse> uses;
  if (from.allocation != nullptr) {
    note_traffic(context, from.allocation->fetched_by_host, read);
    uses.push_back({.allocation = from.allocation, .loaded = read});
  }
  if (to.allocation != nullptr) {
    note_traffic(context, to.allocation->set_by_host, written);
    uses.push_back({.allocation = to.allocation, .stored = written});
  }
  if (to.is_device()) {
    const Ranges unset = copied_unset(to, from, size);
    to.allocation->unset = to.allocation->unset.without(written);
    to.allocation->unset.add(unset);
  }
  context.launcher.spoiled_results().note_copy(to.allocation, written, from.allocation, read);
  context.submit(std::string(context.name()), std::move(uses));
}

void copy_row(Context& context, Address to, Address from, Count bytes) {
  in_parts({0, bytes}, [&](Count offset, std::span<std::byte> part) {
    const bool was_read = context.allocations.read(from + offset, part) == std::ssize(part);
    if (was_read && context.allocations.write(to + offset, part) == std::ssize(part)) return;
    refuse_copy(context,
                fmt::format("The {} of {} leads to memory that the program cannot {}.",
                            was_read ? "destination" : "source", context.name(), was_read ? "write" : "read"),
                "The pointer was never set, or the copy is too long.");
  });
}

/// Looks for an argument that is the size of a variable which is passed too, as in `cudaMemcpy(a, b, sizeof(b), …)`.
bool takes_size_of_argument(const std::vector<const Node*>& statement) {
  return std::ranges::any_of(statement, [&](const Node* node) {
    if (node->kind != Node::Kind::size_of || node->parent()->kind == Node::Kind::binary) return false;
    // The operand may be in brackets.
    const auto operand = std::ranges::find_if(node->subtree().subspan(1),
                                              [](const Node& each) { return each.kind != Node::Kind::other; });
    return operand != node->subtree().end() && !operand->path().empty() &&
           std::ranges::count(statement, operand->path(), &Node::path) > 1;
  });
}

/// Looks for a local variable that was worked out with `sizeof`, and that is passed as it is.
bool names_size_in_bytes(const std::vector<const Node*>& statement) {
  return std::ranges::any_of(statement, [](const Node* node) {
    const Node* function = node->kind == Node::Kind::name ? node->enclosing(Node::Kind::function) : nullptr;
    return function != nullptr && std::ranges::any_of(function->subtree(), [&](const Node& each) {
             return each.is(Node::Kind::variable, node->name) && each.size > 1 &&
                    each.first_child().is(Node::Kind::binary, "*") &&
                    std::ranges::count(each.subtree(), Node::Kind::size_of, &Node::kind) > 0;
           });
  });
}

/// `wanted` has the bytes that kernels used and that only such a copy could have moved.
void judge_short(Context& context, const Allocation& allocation, const Traffic& traffic, const Ranges& wanted,
                 std::string_view deed) {
  const Count bytes = traffic.bytes.total();
  const Count element = allocation.element_bytes;
  if (bytes == 0 || bytes != traffic.bytes.end() || wanted.end() <= bytes || element < 2) return;
  ParsedFiles& files = context.build.parsed_files();
  const bool has_sizeof =
      files.statement_names(traffic.site, "sizeof") || names_size_in_bytes(files.statement_at(traffic.site));
  const bool counts_elements = !has_sizeof && bytes != element && bytes * element == allocation.bytes;
  if (!counts_elements && (bytes != sizeof(Address) || !takes_size_of_argument(files.statement_at(traffic.site))))
    return;
  context.journal.add(
      FindingKind::bad_copy, traffic.site,
      fmt::format("Only {} of the {} bytes of {} are {}.", grouped(bytes), grouped(allocation.bytes),
                  allocation.title(), deed),
      counts_elements
          ? fmt::format("{} is its number of elements. The size is in bytes: multiply by sizeof.", grouped(bytes))
          : "sizeof of a pointer is the pointer's own size, not that of what it points to.");
}

}  // namespace

void refuse_copy(const Context& context, std::string message, std::string cause, cudaError_t error) {
  context.blame(FindingKind::bad_copy, std::move(message), std::move(cause));
  throw Failure{error};
}

void copy_memory(Context& context, const CopyEnd& to_place, const CopyEnd& from_place, const Dim3& size, int kind) {
  const End to{to_place, "destination", context.allocations.find(to_place.address)};
  const End from{from_place, "source", context.allocations.find(from_place.address)};
  if (size.x == 0 || size.y == 0 || size.z == 0) return void(context.show(Step::Kind::nothing, "0 bytes"));
  const bool down = from.is_device() && !to.is_device();
  const bool across = from.is_device() != to.is_device();
  context.show(!across ? Step::Kind::fill
               : down  ? Step::Kind::download
                       : Step::Kind::upload,
               fmt::format("{}, {}", (down ? from : to).title(), bytes_text(std::max<Count>(size.volume(), 0))));
  for (const End* end : {&to, &from}) require_size(context, *end, size, Writing::copy);
  for (const End* end : {&to, &from}) require_inside(context, *end, size);
  require_direction(context, to, from, kind);
  note_transfer(context, to, from, size);
  // Only pinned memory can be copied to behind the host's back, and no copy within the device holds it up.
  if ((!context.name().ends_with("Async") && !(from.is_device() && to.is_device())) || to.allocation == nullptr)
    context.wait(context.order.clock_of(context.stream));
  const Count to_room = room_on_host(context, to, to.span(size));
  const Count from_room = room_on_host(context, from, from.span(size));
  for (Count z = 0; z < size.z; ++z) {
    for (Count y = 0; y < size.y; ++y) {
      const Count bytes = std::min({size.x, to_room - static_cast<Count>(to.row(y, z) - to_place.address),
                                    from_room - static_cast<Count>(from.row(y, z) - from_place.address)});
      if (bytes <= 0) return;
      copy_row(context, to.row(y, z), from.row(y, z), bytes);
    }
  }
}

void set_memory(Context& context, const CopyEnd& place, int value, const Dim3& size) {
  const End to{place, "destination", context.allocations.find(place.address)};
  if (size.x == 0 || size.y == 0 || size.z == 0) return void(context.show(Step::Kind::nothing, "0 bytes"));
  context.show(Step::Kind::fill, fmt::format("{}, {}", to.title(), bytes_text(std::max<Count>(size.volume(), 0))));
  require_size(context, to, size, Writing::set);
  require_inside(context, to, size);
  if (to.allocation == nullptr) {
    const std::optional<HostVariable> variable = context.code.variable_at(place.address, context.call);
    const bool is_pointer = variable && variable->addresses.end - variable->addresses.begin == sizeof(Address) &&
                            context.allocations.find(context.get<Address>(variable->addresses.begin)) != nullptr;
    refuse_copy(context, fmt::format("{} is given host memory.", context.name()),
                is_pointer ? fmt::format("Pass {0} and not &{0}, which is where the pointer itself is.", variable->name)
                           : "It sets device memory; memset sets the host's.");
  }
  const auto byte = static_cast<std::byte>(value);
  for (Count row = 0; row < size.y * size.z; ++row) {
    const Address start = to.row(row % size.y, row / size.y);
    const Range bytes{to.allocation->offset_of(start), to.allocation->offset_of(start) + size.x};
    if (to.is_device()) {
      to.allocation->contents.fill(bytes, byte);
    } else {
      in_parts(bytes, [&](Count offset, std::span<std::byte> part) {
        std::ranges::fill(part, byte);
        context.allocations.write(to.allocation->address + offset, part);
      });
    }
  }
  note_transfer(context, to, {}, size);
  context.omissions.note_memset(context, *to.allocation, value);
  if (!to.is_device() && !context.name().ends_with("Async")) context.wait(context.order.clock_of(context.stream));
}

void find_short_copies(Context& context) {
  for (const Allocation* allocation : context.allocations.all()) {
    if (allocation->is_on_host()) continue;
    judge_short(context, *allocation, allocation->set_by_host, allocation->read, "set, and a kernel reads more");
    judge_short(context, *allocation, allocation->fetched_by_host, allocation->written,
                "copied back, and a kernel wrote more");
  }
}

}  // namespace gridscope
