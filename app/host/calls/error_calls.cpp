#include <cuda_runtime_api.h>

#include "app/host/calls/calls.hpp"

namespace gridscope {
namespace {

Address in_program(Context& context, const std::string& text) {
  Address& address = context.texts[text];
  if (address != 0) return address;
  const Allocation* room =
      context.allocations.add({.kind = MemoryKind::pinned, .bytes = std::ssize(text) + 1, .is_variable = true});
  if (room == nullptr) throw Error("The program has no memory left.");
  context.process.write(room->address, std::as_bytes(std::span(text)));
  return address = room->address;
}

cudaError_t peek(Context& context) {
  context.omissions.forget_failures(context.call.thread);
  return context.last_errors[context.call.thread];
}

}  // namespace

std::string_view error_name(cudaError_t error) { return cudaGetErrorName(error); }

Calls error_calls() {
  return {
      {"cudaPeekAtLastError", peek},
      {"cudaGetLastError",
       [](Context& context) {
         peek(context);
         return std::exchange(context.last_errors[context.call.thread], cudaSuccess);
       }},
      {"cudaGetErrorName",
       [](Context& context, int error) {
         return in_program(context, cudaGetErrorName(std::bit_cast<cudaError_t>(error)));
       }},
      {"cudaGetErrorString",
       [](Context& context, int error) {
         return in_program(context, cudaGetErrorString(std::bit_cast<cudaError_t>(error)));
       }},
  };
}

}  // namespace gridscope
