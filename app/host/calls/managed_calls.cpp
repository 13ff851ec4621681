// Where managed memory lies changes no result, so these calls only check their arguments.

#include "app/host/calls/calls.hpp"

namespace gridscope {
namespace {

const Allocation& managed_at(const Context& context, Address address, Count bytes) {
  const Allocation* allocation = context.allocations.live_at(address);
  // CUDA checks a range only against whole pages.
  constexpr Count page = 4096;
  require_valid(allocation != nullptr && allocation->kind == MemoryKind::managed && bytes >= 0 &&
                bytes <= ceil_div(allocation->bytes, page) * page - allocation->offset_of(address));
  return *allocation;
}

bool is_other_device(runtime::Word location) {
  const auto [type, id] = std::bit_cast<std::array<int, 2>>(location);
  return type == cudaMemLocationTypeDevice && id != 0;
}

void prefetch(Context& context, Address address, Count bytes, runtime::Word location, unsigned /*flags*/,
              runtime::Word stream) {
  context.use_stream(stream);
  managed_at(context, address, bytes);
  require_valid(bytes > 0);
  if (is_other_device(location)) throw Failure{cudaErrorInvalidDevice};
}

void advise(Context& context, Address address, Count bytes, int advice, runtime::Word location) {
  managed_at(context, address, bytes);
  const bool has_location = advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
  require_valid(bytes > 0 && !(has_location && is_other_device(location)));
}

void attach(Context& context, runtime::Word stream, Address address, Count bytes, unsigned flags) {
  context.use_stream(stream);
  const Count whole = managed_at(context, address, bytes).bytes;
  require_valid((bytes == 0 || bytes == whole) && (stream != 0 || flags != cudaMemAttachSingle));
}

}  // namespace

Calls managed_calls() {
  return {
      {"cudaMemPrefetchAsync", prefetch},
      {"cudaMemAdvise", advise},
      {"cudaStreamAttachMemAsync", attach},
  };
}

}  // namespace gridscope
