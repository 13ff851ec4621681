#include "app/host/calls/calls.hpp"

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

}  // namespace

std::vector<std::string_view> forwarded_calls() {
  std::vector<std::string_view> names;
  for (const auto& [name, handler] : all_calls()) {
    if (!is_any_of(name, {"launch", "cudaLaunchKernel", "crashed", "free", "cudaMalloc3D", "cudaMemset3D"}))
      names.push_back(name);
  }
  return names;
}

runtime::Word answer(Context& context) {
  const auto handler = all_calls().find(context.name());
  if (handler == all_calls().end()) throw Error("The program has written over its channel to gridscope.");
  context.sites = context.code.sites_of(context.call);
  context.step.reset();
  runtime::Word result = 0;
  try {
    result = handler->second(context);
  } catch (const Failure& failure) {
    result = context.last_errors[context.call.thread] = failure.error;
    if (context.step) context.step->error = error_name(failure.error);
  }
  if (context.step) context.journal.add(*context.step, context.sites);
  return result;
}

}  // namespace gridscope
