#pragma once

#include "app/pipeline/trials/trials.hpp"

namespace gridscope {

/// This is what running a kernel at two sizes shows about the arrays whose size is a guess.
struct ArraySizes {
  /// Each of these arrays is used up to a product of the sizes, such as `3*n` or `{K},height`.
  std::map<std::string, std::string> products;
  /// The last elements of these arrays are at no such product.
  std::set<std::string> misfits;
  std::string shared_bytes;
};

/// `tile` is the part of the data that one block covers.
ArraySizes array_sizes_of(const Scene& scene, const Dim3& tile, Trials& trials);

}  // namespace gridscope
