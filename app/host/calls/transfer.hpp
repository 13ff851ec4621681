#pragma once

// These functions carry out copies and memsets, and find what is wrong with them.

#include "app/host/calls/context.hpp"

namespace gridscope {

/// One end of a copy has the start of its first row, and the bytes from row to row and from slice to slice.
struct CopyEnd {
  Address address = 0;
  Count pitch = 0;
  Count slice_pitch = 0;
};

/// Ends the call with `error`, and a `bad-copy` finding.
[[noreturn]] void refuse_copy(const Context& context, std::string message, std::string cause = "",
                              cudaError_t error = cudaErrorInvalidValue);

/// `size` has the bytes of a row, the rows and the slices. `kind` is a `cudaMemcpyKind`, or whatever the program
/// passed.
void copy_memory(Context& context, const CopyEnd& to_place, const CopyEnd& from_place, const Dim3& size, int kind);
void set_memory(Context& context, const CopyEnd& place, int value, const Dim3& size);

/// After the run, this finds copies that were given a number of elements, or a pointer's size, for a number of bytes.
void find_short_copies(Context& context);

}  // namespace gridscope
