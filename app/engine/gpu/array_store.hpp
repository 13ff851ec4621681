#pragma once

#include <memory>
#include <vector>

#include "app/engine/gpu/packer.hpp"
#include "app/trace/contents.hpp"

namespace gridscope::gpu {

struct StoredArray {
  Buffer buffer;
  record::Fill fill;
  Count bytes;
};

/// Gives arrays their initial contents. It keeps the arrays that the last run left unchanged, as the next run mostly
/// needs them.
class ArrayStore {
 public:
  ArrayStore(std::shared_ptr<Device> device, const Packer& packer) : device_(std::move(device)), packer_(packer) {}

  /// Frees the arrays that this launch has no use for.
  void keep_only_for(const Launch& launch);
  StoredArray take(const Array& array);
  void give_back_unchanged(const Array& array, StoredArray stored);
  /// A small array is copied. A large one stays on the device, and only what is looked at is fetched.
  std::shared_ptr<const Contents> contents_of(StoredArray written) const;

 private:
  std::shared_ptr<Device> device_;
  const Packer& packer_;
  std::vector<StoredArray> unchanged_;
};

}  // namespace gridscope::gpu
