#include "app/host/calls/calls.hpp"

#include <ranges>

#include "app/base/words.hpp"
#include "app/host/run_program.hpp"

namespace gridscope {
namespace {

const Calls& all_calls() {
  static const Calls calls = [] {
    Calls all;
    for (const auto part :
         {memory_calls, managed_calls, copy_calls, launch_calls, stream_calls, device_calls, error_calls, crash_calls})
      all.merge(part());
    return all;
  }();
  return calls;
}

TimelineStreams streams_of(const Context& context) {
  TimelineStreams shown;
  shown.busy[0] = context.order.is_busy(default_stream);
  // Where a program has made many streams, the newest are of interest.
  constexpr int most_looked_at = 64;
  for (const auto& [stream, name] : context.stream_names | std::views::reverse | std::views::take(most_looked_at)) {
    const auto lane =
        static_cast<std::size_t>(stream - context.stream_names.begin()->first) % (shown.busy.size() - 1) + 1;
    shown.busy[lane] = shown.busy[lane] || context.order.is_busy(stream);
    if (stream == context.stream) shown = {static_cast<int>(lane), name, shown.busy};
  }
  return shown;
}

}  // namespace

std::vector<std::string_view> forwarded_calls() {
  std::vector<std::string_view> names;
  for (const auto& [name, handler] : all_calls()) {
    if (!is_any_of(name, {"launch", "cudaLaunchKernel", "cudaLaunchCooperativeKernel", "crashed", "touched", "free",
                          "cudaMalloc3D", "cudaMemset3D"}))
      names.push_back(name);
  }
  return names;
}

runtime::Word answer(Context& context) {
  const auto handler = all_calls().find(context.name());
  if (handler == all_calls().end()) throw Error("The program has written over its channel to gridscope.");
  context.sites = context.code.sites_of(context.call);
  context.step.reset();
  context.stream = default_stream;
  const Count findings = context.journal.findings();
  runtime::Word result = 0;
  try {
    result = handler->second(context);
  } catch (const Failure& failure) {
    result = context.last_errors[context.call.thread] = failure.error;
    if (context.step) context.step->error = error_name(failure.error);
    // A failure with a finding of its own needs no second.
    if (context.journal.findings() == findings && failure.error != context.sticky)
      context.omissions.note_failure(context, failure.error);
  }
  context.process.set_guards(context.order.guards());
  if (context.step) {
    context.step->streams = streams_of(context);
    context.journal.add(*context.step, context.sites);
  }
  return result;
}

}  // namespace gridscope
