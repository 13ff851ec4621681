#pragma once

// A whole program may call these functions of CUDA's runtime.

#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "app/host/calls/context.hpp"

namespace gridscope {

/// A handler implements one function. Its body takes the context, and then as many of the call's arguments as it needs,
/// as integers.
class Handler {
 public:
  /// A body that returns nothing succeeds unless it throws a `Failure`, and does not run after a sticky error.
  /// Any other gives the result itself, whatever errors there have been.
  template <class Body>
  Handler(Body body) {
    adopt(+body);
  }

  runtime::Word operator()(Context& context) const { return run_(context); }

 private:
  template <class Result, class... Arguments>
  void adopt(Result (*body)(Context&, Arguments...)) {
    const auto call = [body]<std::size_t... place>(Context& context, std::index_sequence<place...>) {
      return body(context, static_cast<Arguments>(context.call.words[place])...);
    };
    run_ = [call](Context& context) {
      if constexpr (std::is_void_v<Result>) {
        if (context.sticky != cudaSuccess) throw Failure{context.sticky};
        call(context, std::index_sequence_for<Arguments...>());
        return runtime::Word{cudaSuccess};
      } else {
        return static_cast<runtime::Word>(call(context, std::index_sequence_for<Arguments...>()));
      }
    };
  }

  std::function<runtime::Word(Context&)> run_;
};

using Calls = std::map<std::string_view, Handler>;

// Each of these functions has a file in calls/.
Calls memory_calls();
Calls managed_calls();
Calls copy_calls();
Calls launch_calls();
Calls stream_calls();
Calls device_calls();
Calls error_calls();
Calls crash_calls();

/// Carries out the context's call, and returns its result.
runtime::Word answer(Context& context);

/// Returns a name such as "cudaErrorInvalidValue".
std::string_view error_name(cudaError_t error);

}  // namespace gridscope
