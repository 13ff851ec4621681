// The program's signal handler sends this call as the program dies.

#include "app/base/words.hpp"
#include "app/host/calls/calls.hpp"

namespace gridscope {
namespace {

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

Calls crash_calls() { return {{"crashed", note_crash}}; }

}  // namespace gridscope
