// The program's signal handler sends these calls: when host code touches a guarded page, and as the program dies.

#include "app/base/words.hpp"
#include "app/host/calls/calls.hpp"

namespace gridscope {
namespace {

/// Returns 1 if the program may go on.
int note_touch(Context& context, Address address) {
  const Allocation* allocation = context.allocations.find(address);
  if (allocation == nullptr || !allocation->is_on_host() || allocation->freed) return 0;
  const Count offset = allocation->offset_of(address);
  constexpr Count page_bytes = runtime::page_bytes;
  if (offset < 0 || offset >= ceil_div(allocation->bytes, page_bytes) * page_bytes) return 0;
  if (const std::optional<Clash> clash = context.order.touch(*allocation, offset)) {
    context.show(Step::Kind::touch, "").call =
        fmt::format("{} {}", clash->later_writes ? "writes" : "uses", allocation->name);
    context.blame_clash(*clash, "Host code");
  }
  return 1;
}

int note_crash(Context& context, int /*signal*/, Address address) {
  context.crash_site = context.site();
  const Allocation* allocation = context.allocations.find(address);
  if (allocation == nullptr) return 0;
  const std::string title = allocation->title();
  if (!allocation->is_on_host()) {
    context.blame(FindingKind::bad_pointer, fmt::format("Host code uses {}, which is device memory.", title),
                  "Only kernels and CUDA's calls can reach it. Copy it with cudaMemcpy, or use cudaMallocManaged.");
  } else if (allocation->freed) {
    context.blame(FindingKind::bad_pointer,
                  fmt::format("Host code uses {}, which {} has freed.", title, allocation->freed->text()));
  } else {
    context.blame(FindingKind::bad_pointer,
                  fmt::format("Host code uses byte {} of {}, which has {}.", grouped(allocation->offset_of(address)),
                              title, grouped(allocation->bytes)));
  }
  return 0;
}

}  // namespace

Calls crash_calls() { return {{"touched", note_touch}, {"crashed", note_crash}}; }

}  // namespace gridscope
