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

void Context::submit(const std::string& work, std::vector<MemoryUse> uses) {
  if (const std::optional<Clash> clash = order.submit({work, site(), stream}, std::move(uses)))
    blame_clash(*clash, work);
}

void Context::blame_clash(const Clash& clash, std::string_view later) {
  const bool is_host = name() == "touched";
  const auto in_stream = [&](Stream which) {
    const auto known = stream_names.find(which);
    return known == stream_names.end() ? std::string("the default stream") : known->second;
  };
  const std::string_view deed = clash.later_writes ? "writes" : is_host ? "uses" : "reads";
  journal.add(
      {{.kind = FindingKind::missing_sync,
        .message =
            fmt::format("{} {} {} while {} from {} may still be {} it.", later, deed, clash.allocation->title(),
                        clash.earlier.name, clash.earlier.site.text(), clash.earlier_writes ? "writing" : "reading"),
        .array = clash.allocation->name,
        .cause =
            is_host
                ? "The host goes on at once after a launch or an asynchronous copy. Call cudaDeviceSynchronize first."
                : fmt::format("Nothing makes {} wait for {}. Use one stream, or cudaStreamWaitEvent.",
                              in_stream(stream), in_stream(clash.earlier.stream))},
       site(),
       clash.earlier.site});
}

void Context::wait(const std::optional<StreamClock>& work) {
  work ? order.make_host_wait(*work) : order.make_host_wait_for_all();
  if (step) step->blocks = true;
  flush_output();
  if (coming == cudaSuccess) return;
  sticky = std::exchange(coming, cudaSuccess);
  throw Failure{sticky};
}

void Context::use_stream(runtime::Word handle) {
  // The handles 0 and 1 name the default stream, and 2 that of the host's thread.
  constexpr runtime::Word per_thread = 2;
  stream = handle < per_thread ? default_stream : handle == per_thread ? ~call.thread : handle;
  if (handle <= per_thread || streams.contains(handle)) return;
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
