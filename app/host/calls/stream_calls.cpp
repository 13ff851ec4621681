// All work is done by the time that its call returns, which is one of the orders that streams allow.

#include "app/base/words.hpp"
#include "app/host/calls/calls.hpp"

namespace gridscope {
namespace {

using runtime::Word;

void create_stream(Context& context, Address result, unsigned flags) {
  require_valid(flags <= cudaStreamNonBlocking);
  context.put(result, context.next_handle);
  context.streams.insert(context.next_handle++);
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
  context.require_stream(stream);
  event_of(context, event).recorded = std::chrono::steady_clock::now();
}

void time_between(Context& context, Address result, Word first, Word second) {
  const auto time_of = [&](Word handle) {
    const HostEvent& event = event_of(context, handle);
    if (!event.is_timed || !event.recorded) throw Failure{cudaErrorInvalidResourceHandle};
    return *event.recorded;
  };
  context.put(result, std::chrono::duration<float, std::milli>(time_of(second) - time_of(first)).count());
}

void synchronise(Context& context) {
  context.show(Step::Kind::wait, "");
  context.wait();
}

void synchronise_stream(Context& context, Word stream) {
  context.require_stream(stream);
  synchronise(context);
}

void synchronise_event(Context& context, Word event) {
  event_of(context, event);
  synchronise(context);
}

void call_back(Context& context, Address function, const std::array<Word, 3>& arguments) {
  context.flush_output();
  context.process.invoke(function, arguments, [&](const runtime::Call& call) -> Word {
    context.call = call;
    if (is_any_of(context.name(), {"cudaGetErrorName", "cudaGetErrorString", "crashed", "free"}))
      return answer(context);
    return cudaErrorNotPermitted;
  });
}

}  // namespace

Calls stream_calls() {
  return {
      {"cudaDeviceSynchronize", synchronise},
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
         context.require_stream(stream);
         event_of(context, event);
       }},
      {"cudaLaunchHostFunc",
       [](Context& context, Word stream, Address function, Word data) {
         context.require_stream(stream);
         if (context.coming == cudaSuccess) call_back(context, function, {data});
       }},
      {"cudaStreamAddCallback",
       [](Context& context, Word stream, Address function, Word data, unsigned flags) {
         require_valid(flags == 0);
         context.require_stream(stream);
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
