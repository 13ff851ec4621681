#include "app/host/calls/context.hpp"

#include <utility>

namespace gridscope {

Step& Context::show(Step::Kind kind, std::string subject) {
  return step.emplace(kind, std::string(name()), std::move(subject), site());
}

void Context::blame(FindingKind kind, std::string message, std::string cause) const {
  journal.add(kind, site(), std::move(message), std::move(cause));
}

void Context::flush_output() {
  if (!unflushed.empty()) process.print(std::exchange(unflushed, ""));
}

void Context::wait() {
  if (step) step->blocks = true;
  flush_output();
  if (coming == cudaSuccess) return;
  sticky = std::exchange(coming, cudaSuccess);
  throw Failure{sticky};
}

void Context::require_stream(runtime::Word stream) const {
  // The handles 0, 1 and 2 all name the default stream.
  constexpr runtime::Word last_default = 2;
  if (stream <= last_default || streams.contains(stream)) return;
  blame(FindingKind::bad_pointer, fmt::format("{} is given a stream that has been destroyed, or was never created.",
                                              name() == "launch" ? "The launch" : name()));
  throw Failure{cudaErrorInvalidResourceHandle};
}

void Context::fail_on_pointer(Address address) const {
  blame(FindingKind::bad_pointer,
        fmt::format("{} is given {} for a variable of the host's.", name(),
                    address == 0 ? "a null pointer" : "a pointer that leads to no host memory"),
        "It needs the variable's address, with &.");
  throw Failure{cudaErrorInvalidValue};
}

}  // namespace gridscope
