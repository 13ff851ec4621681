#pragma once

#include "app/compile/compile_source.hpp"

namespace gridscope {

/// Compiles as `compile_source` does, with the copies of headers that the source holds. All lines in the result are the
/// source's own, and a header's code counts as a library's.
Compiled compile_with_headers(std::string_view source, std::string_view wanted_kernel, const std::stop_token& stop);

}  // namespace gridscope
