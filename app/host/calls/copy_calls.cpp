#include "app/base/words.hpp"
#include "app/host/calls/calls.hpp"
#include "app/host/calls/transfer.hpp"

namespace gridscope {
namespace {

using runtime::Word;

void use_stream_if_async(Context& context, Word stream) {
  if (context.name().ends_with("Async")) context.use_stream(stream);
}

void copy(Context& context, Address to, Address from, Count bytes, int kind, Word stream) {
  use_stream_if_async(context, stream);
  copy_memory(context, {to, bytes}, {from, bytes}, {bytes}, kind);
}

void copy_2d(Context& context, Address to, Count to_pitch, Address from, Count from_pitch, Count row_bytes, Count rows,
             int kind, Word stream) {
  use_stream_if_async(context, stream);
  copy_memory(context, {to, to_pitch}, {from, from_pitch}, {row_bytes, rows}, kind);
}

CopyEnd place_of(const cudaPitchedPtr& pointer, const cudaPos& start = {}) {
  const std::size_t slice_pitch = pointer.pitch * pointer.ysize;
  return {std::bit_cast<Address>(pointer.ptr) + start.z * slice_pitch + start.y * pointer.pitch + start.x,
          static_cast<Count>(pointer.pitch), static_cast<Count>(slice_pitch)};
}

Dim3 size_of(const cudaExtent& extent) {
  return {static_cast<Count>(extent.width), static_cast<Count>(extent.height), static_cast<Count>(extent.depth)};
}

/// A box that starts inside a row or a slice may not run on into the next.
void require_box_fits(const Context& context, const cudaPitchedPtr& pointer, const cudaPos& start,
                      const cudaExtent& extent) {
  const bool leaves_row = start.x > 0 && start.x + extent.width > pointer.pitch;
  const bool leaves_slice = start.y > 0 && extent.depth > 1 && start.y + extent.height > pointer.ysize;
  if (!leaves_row && !leaves_slice) return;
  refuse_copy(context, fmt::format("From its position, the extent of {} goes past the {}.", context.name(),
                                   leaves_row ? "pitch" : "ysize"));
}

void copy_3d(Context& context, Address parameters, Word stream) {
  use_stream_if_async(context, stream);
  const auto copy = context.get<cudaMemcpy3DParms>(parameters);
  require_box_fits(context, copy.dstPtr, copy.dstPos, copy.extent);
  require_box_fits(context, copy.srcPtr, copy.srcPos, copy.extent);
  copy_memory(context, place_of(copy.dstPtr, copy.dstPos), place_of(copy.srcPtr, copy.srcPos), size_of(copy.extent),
              copy.kind);
}

void set(Context& context, Address to, int value, Count bytes, Word stream) {
  use_stream_if_async(context, stream);
  set_memory(context, {to, bytes}, value, {bytes});
}

void set_2d(Context& context, Address to, Count pitch, int value, Count row_bytes, Count rows, Word stream) {
  use_stream_if_async(context, stream);
  set_memory(context, {to, pitch}, value, {row_bytes, rows});
}

const Allocation& variable_named(const Context& context, Address symbol) {
  if (const Allocation* variable = context.modules.variable_at(symbol)) return *variable;
  refuse_copy(context,
              fmt::format("{} is given something that is no __device__ or __constant__ variable.", context.name()),
              "It takes the variable itself: without & and without quotes.", cudaErrorInvalidSymbol);
}

/// An offset that is far too large would lead into some other allocation.
Address place_in(const Context& context, const Allocation& variable, Count offset) {
  if (offset >= 0 && offset <= variable.bytes) return variable.address + offset;
  refuse_copy(context, fmt::format("{} is given byte {} of {}, which has {}.", context.name(), grouped(offset),
                                   variable.title(), grouped(variable.bytes)));
}

/// `plain` is the direction that the call's name says.
void require_symbol_direction(const Context& context, int kind, cudaMemcpyKind plain) {
  if (kind == plain || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault) return;
  refuse_copy(context, fmt::format("{} is told to copy the other way.", context.name()), "",
              cudaErrorInvalidMemcpyDirection);
}

void copy_to_symbol(Context& context, Address symbol, Address from, Count bytes, Count offset, int kind, Word stream) {
  const Allocation& variable = variable_named(context, symbol);
  require_symbol_direction(context, kind, cudaMemcpyHostToDevice);
  copy(context, place_in(context, variable, offset), from, bytes, kind, stream);
}

void copy_from_symbol(Context& context, Address to, Address symbol, Count bytes, Count offset, int kind, Word stream) {
  const Allocation& variable = variable_named(context, symbol);
  require_symbol_direction(context, kind, cudaMemcpyDeviceToHost);
  copy(context, to, place_in(context, variable, offset), bytes, kind, stream);
}

}  // namespace

Calls copy_calls() {
  return {
      {"cudaMemcpy", copy},
      {"cudaMemcpyAsync", copy},
      {"cudaMemcpy2D", copy_2d},
      {"cudaMemcpy2DAsync", copy_2d},
      {"cudaMemcpy3D", copy_3d},
      {"cudaMemcpy3DAsync", copy_3d},
      {"cudaMemset", set},
      {"cudaMemsetAsync", set},
      {"cudaMemset2D", set_2d},
      {"cudaMemset2DAsync", set_2d},
      {"cudaMemset3D",
       [](Context& context, Address to, int value, Address extent) {
         set_memory(context, place_of(context.get<cudaPitchedPtr>(to)), value,
                    size_of(context.get<cudaExtent>(extent)));
       }},
      {"cudaMemcpyToSymbol", copy_to_symbol},
      {"cudaMemcpyToSymbolAsync", copy_to_symbol},
      {"cudaMemcpyFromSymbol", copy_from_symbol},
      {"cudaMemcpyFromSymbolAsync", copy_from_symbol},
      {"cudaGetSymbolAddress", [](Context& context, Address result,
                                  Address symbol) { context.put(result, variable_named(context, symbol).address); }},
      {"cudaGetSymbolSize", [](Context& context, Address result,
                               Address symbol) { context.put(result, variable_named(context, symbol).bytes); }},
  };
}

}  // namespace gridscope
