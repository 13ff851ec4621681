#include "app/base/words.hpp"
#include "app/host/calls/calls.hpp"

namespace gridscope {
namespace {

constexpr Count pitch_alignment = 512;

std::string_view source_of(MemoryKind kind) {
  switch (kind) {
    case MemoryKind::device: return "cudaMalloc";
    case MemoryKind::managed: return "cudaMallocManaged";
    case MemoryKind::pinned: return "cudaMallocHost";
    case MemoryKind::registered: break;
  }
  return "cudaHostRegister";
}

std::string_view release_for(MemoryKind kind) {
  return kind == MemoryKind::pinned       ? "cudaFreeHost"
         : kind == MemoryKind::registered ? "cudaHostUnregister"
                                          : "cudaFree";
}

void allocate(Context& context, Address result, Allocation wanted) {
  const std::optional<HostVariable> variable = context.code.variable_at(result, context.call);
  wanted.name = variable ? variable->member : "";
  wanted.made = context.site();
  const std::string size = wanted.bytes < 0 ? "a negative size" : bytes_text(wanted.bytes);
  Step& step =
      context.show(Step::Kind::allocate, wanted.name.empty() ? size : fmt::format("{}, {}", wanted.name, size));
  // In C++, cudaMallocHost is a wrapper of cudaHostAlloc.
  if (context.name() == "cudaHostAlloc" &&
      context.build.parsed_files().statement_names(context.site(), "cudaMallocHost"))
    step.call = "cudaMallocHost";
  context.put(result, Address{0});
  if (wanted.bytes == 0) return;
  const Allocation* allocation = context.allocations.add(std::move(wanted));
  if (allocation == nullptr) throw Failure{cudaErrorMemoryAllocation};
  context.put(result, allocation->address);
  context.omissions.note_allocation(context, *allocation, result);
}

template <MemoryKind kind>
void allocate_plain(Context& context, Address result, Count bytes) {
  allocate(context, result, {.kind = kind, .bytes = bytes});
}

/// Returns the pitch.
Count allocate_rows(Context& context, Address result, Count row_bytes, Count rows) {
  if (row_bytes < 0 || rows < 0 || row_bytes > device_memory_bytes) throw Failure{cudaErrorMemoryAllocation};
  const Count pitch = rows == 0 ? 0 : ceil_div(row_bytes, pitch_alignment) * pitch_alignment;
  allocate(context, result, {.bytes = saturating_product(pitch, rows), .pitch = pitch, .row_bytes = row_bytes});
  return pitch;
}

/// Says why this call cannot free the address. The text is empty if it can.
std::string objection_to_freeing(const Context& context, Address address, std::string_view by) {
  const Allocation* allocation = context.allocations.find(address);
  if (allocation == nullptr) return "a pointer that did not come from CUDA: it is host memory, or was never set";
  const std::string title = allocation->title();
  if (allocation->is_variable) return fmt::format("{}, which is a variable and not an allocation", title);
  if (allocation->freed) return fmt::format("{}, which {} has already freed", title, allocation->freed->text());
  if (release_for(allocation->kind) != by)
    return fmt::format("{}, which came from {} and needs {}", title, source_of(allocation->kind),
                       release_for(allocation->kind));
  if (address != allocation->address)
    return fmt::format("a pointer {} from the start of {}", counted(allocation->offset_of(address), "byte"), title);
  return "";
}

void release(Context& context, Address address, std::string_view by) {
  if (address == 0) return;
  Allocation* allocation = context.allocations.find(address);
  context.show(Step::Kind::release, allocation == nullptr ? "" : allocation->name);
  if (const std::string objection = objection_to_freeing(context, address, by); !objection.empty()) {
    context.blame(FindingKind::bad_free, fmt::format("{} is given {}.", context.name(), objection));
    throw Failure{by == "cudaHostUnregister" && allocation == nullptr ? cudaErrorHostMemoryNotRegistered
                                                                      : cudaErrorInvalidValue};
  }
  if (context.name() != "cudaFreeAsync") {
    context.wait();
  } else if (allocation->kind == MemoryKind::managed) {
    throw Failure{cudaErrorNotSupported};
  } else {
    context.submit("cudaFreeAsync", {{.allocation = allocation, .stored = Range{0, allocation->bytes}}});
  }
  context.allocations.release(*allocation, context.site());
}

void register_host(Context& context, Address address, Count bytes, unsigned flags) {
  context.show(Step::Kind::allocate, bytes_text(bytes));
  const Allocation* known = context.allocations.find(address);
  require_valid(address != 0 && bytes > 0 && flags < 2 * cudaHostRegisterReadOnly &&
                (known == nullptr || known->kind == MemoryKind::registered));
  if (context.allocations.any_registered(address, bytes)) throw Failure{cudaErrorHostMemoryAlreadyRegistered};
  context.allocations.add({.kind = MemoryKind::registered, .bytes = bytes, .made = context.site(), .address = address});
}

void map_to_device(Context& context, Address result, Address address, unsigned flags) {
  const Allocation* allocation = context.allocations.live_at(address);
  require_valid(flags == 0 && allocation != nullptr && allocation->is_on_host() &&
                allocation->kind != MemoryKind::managed);
  context.put(result, address);
}

cudaError_t describe_pointer(Context& context, Address result, Address address) {
  const Allocation* allocation = context.allocations.live_at(address);
  cudaPointerAttributes attributes{.type = cudaMemoryTypeUnregistered, .device = cudaInvalidDeviceId};
  if (allocation != nullptr) {
    attributes = {.type = allocation->kind == MemoryKind::device    ? cudaMemoryTypeDevice
                          : allocation->kind == MemoryKind::managed ? cudaMemoryTypeManaged
                                                                    : cudaMemoryTypeHost,
                  .devicePointer = std::bit_cast<void*>(address)};
  }
  if (allocation == nullptr || allocation->is_on_host()) attributes.hostPointer = std::bit_cast<void*>(address);
  context.put(result, attributes);
  return cudaSuccess;
}

}  // namespace

Calls memory_calls() {
  return {
      {"cudaMalloc", allocate_plain<MemoryKind::device>},
      {"cudaMallocAsync",
       [](Context& context, Address result, Count bytes, runtime::Word stream) {
         context.use_stream(stream);
         allocate(context, result, {.bytes = bytes, .pooled = true});
       }},
      {"cudaMallocManaged",
       [](Context& context, Address result, Count bytes, unsigned flags) {
         require_valid(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
         allocate_plain<MemoryKind::managed>(context, result, bytes);
       }},
      {"cudaMallocHost", allocate_plain<MemoryKind::pinned>},
      {"cudaHostAlloc",
       [](Context& context, Address result, Count bytes, unsigned flags) {
         require_valid(flags < 2 * cudaHostAllocWriteCombined);
         allocate_plain<MemoryKind::pinned>(context, result, bytes);
       }},
      {"cudaMallocPitch", [](Context& context, Address result, Address pitch, Count row_bytes,
                             Count rows) { context.put(pitch, allocate_rows(context, result, row_bytes, rows)); }},
      {"cudaMalloc3D",
       [](Context& context, Address result, Address size) {
         const auto [width, height, depth] = context.get<std::array<Count, 3>>(size);
         const Count pitch = allocate_rows(context, result, width, saturating_product(height, depth));
         context.put(result + offsetof(cudaPitchedPtr, pitch), std::array{pitch, width, height});
       }},
      {"cudaHostRegister", register_host},
      {"cudaFree", [](Context& context, Address address) { release(context, address, "cudaFree"); }},
      {"cudaFreeAsync",
       [](Context& context, Address address, runtime::Word stream) {
         context.use_stream(stream);
         release(context, address, "cudaFree");
       }},
      {"cudaFreeHost", [](Context& context, Address address) { release(context, address, "cudaFreeHost"); }},
      {"cudaHostUnregister",
       [](Context& context, Address address) {
         require_valid(address != 0);
         release(context, address, "cudaHostUnregister");
       }},
      {"free",
       [](Context& context, Address address) {
         context.blame(FindingKind::bad_free,
                       fmt::format("free or delete is given {}.", objection_to_freeing(context, address, "")));
         return 0;
       }},
      {"cudaHostGetDevicePointer", map_to_device},
      {"cudaPointerGetAttributes", describe_pointer},
      {"cudaMemGetInfo",
       [](Context& context, Address free, Address total) {
         if (free != 0) context.put(free, context.allocations.free_bytes());
         if (total != 0) context.put(total, device_memory_bytes);
       }},
  };
}

}  // namespace gridscope
