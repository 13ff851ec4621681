// All work is done by the time that its call returns, which is one of the orders that streams allow. `StreamOrder`
// finds what the other orders would break.

#include "app/base/words.hpp"

#include <fmt/format.h>
#include "app/host/calls/calls.hpp"

namespace gridscope {
namespace {

using runtime::Word;

void create_stream(Context& context, Address result, unsigned flags) {
  require_valid(flags <= cudaStreamNonBlocking);
  constexpr Stream first_handle = Stream{1} << 32;
  const Stream stream = first_handle + context.stream_names.size();
  context.put(result, stream);
  context.streams.insert(stream);
  const std::optional<HostVariable> variable = context.code.variable_at(result, context.call);
  context.stream_names[stream] = variable ? variable->member : fmt::format("stream {}", stream - first_handle + 1);
  if (flags == cudaStreamNonBlocking) context.order.set_non_blocking(stream);
}

void create_event(Context& context, Address result, unsigned flags) {
  const unsigned kind = flags & ~unsigned{cudaEventBlockingSync};
  require_valid(kind <= cudaEventDisableTiming || kind == (cudaEventInterprocess | cudaEventDisableTiming));
  context.put(result, context.next_handle);
  context.events[context.next_handle++].is_timed = (flags & cudaEventDisableTiming) == 0;
}

HostEvent& event_of(Context& context, Word handle) {
  const auto found = context.events.find(handle);
  if (found == context.events.end()) throw Failure{cudaErrorInvalidResourceHandle};
  return found->second;
}

void record_event(Context& context, Word event, Word stream) {
  context.use_stream(stream);
  HostEvent& recorded = event_of(context, event);
  recorded.recorded = std::chrono::steady_clock::now();
  recorded.clock = context.order.clock_of(context.stream);
  if (context.stream != default_stream) context.show(Step::Kind::event, "");
}

void time_between(Context& context, Address result, Word first, Word second) {
  const auto time_of = [&](Word handle) {
    const HostEvent& event = event_of(context, handle);
    if (!event.is_timed || !event.recorded) throw Failure{cudaErrorInvalidResourceHandle};
    return *event.recorded;
  };
  const std::chrono::duration<float, std::milli> time = time_of(second) - time_of(first);
  for (const Word event : {first, second}) {
    if (!context.order.is_done(event_of(context, event).clock)) throw Failure{cudaErrorNotReady};
  }
  context.put(result, time.count());
}

void synchronise(Context& context, const std::optional<StreamClock>& work) {
  context.show(Step::Kind::wait, "");
  context.wait(work);
}

void synchronise_stream(Context& context, Word stream) {
  context.use_stream(stream);
  synchronise(context, context.order.clock_of(context.stream));
}

void synchronise_event(Context& context, Word event) { synchronise(context, event_of(context, event).clock); }

/// The function may tell the rest of the host that its stream has come this far, so it counts as a wait.
void call_back(Context& context, Address function, const std::array<Word, 3>& arguments) {
  context.flush_output();
  context.order.make_host_wait(StreamClock(context.order.clock_of(context.stream)));
  context.process.invoke(function, arguments, [&](const runtime::Call& call) -> Word {
    context.call = call;
    if (is_any_of(context.name(), {"cudaGetErrorName", "cudaGetErrorString", "crashed", "touched", "free"}))
      return answer(context);
    return cudaErrorNotPermitted;
  });
}

}  // namespace

Calls stream_calls() {
  return {
      {"cudaDeviceSynchronize", [](Context& context) { synchronise(context, std::nullopt); }},
      {"cudaStreamCreate", [](Context& context, Address result) { create_stream(context, result, cudaStreamDefault); }},
      {"cudaStreamCreateWithFlags", create_stream},
      {"cudaStreamCreateWithPriority", create_stream},
      {"cudaStreamDestroy",
       [](Context& context, Word stream) {
         if (context.streams.erase(stream) == 0) throw Failure{cudaErrorInvalidResourceHandle};
       }},
      {"cudaStreamSynchronize", synchronise_stream},
      {"cudaStreamQuery", synchronise_stream},
      {"cudaStreamWaitEvent",
       [](Context& context, Word stream, Word event, unsigned flags) {
         require_valid(flags <= cudaEventWaitExternal);
         context.use_stream(stream);
         context.order.make_stream_wait(context.stream, event_of(context, event).clock);
         context.show(Step::Kind::event, "");
       }},
      {"cudaLaunchHostFunc",
       [](Context& context, Word stream, Address function, Word data) {
         context.use_stream(stream);
         if (context.coming == cudaSuccess) call_back(context, function, {data});
       }},
      {"cudaStreamAddCallback",
       [](Context& context, Word stream, Address function, Word data, unsigned flags) {
         require_valid(flags == 0);
         context.use_stream(stream);
         call_back(context, function, {stream, context.coming, data});
       }},
      {"cudaEventCreate", [](Context& context, Address result) { create_event(context, result, cudaEventDefault); }},
      {"cudaEventCreateWithFlags", create_event},
      {"cudaEventDestroy",
       [](Context& context, Word event) {
         if (context.events.erase(event) == 0) throw Failure{cudaErrorInvalidResourceHandle};
       }},
      {"cudaEventRecord", record_event},
      {"cudaEventRecordWithFlags", record_event},
      {"cudaEventSynchronize", synchronise_event},
      {"cudaEventQuery", synchronise_event},
      {"cudaEventElapsedTime", time_between},
  };
}

}  // namespace gridscope
