#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "app/platform/zeroed_array.hpp"

namespace gridscope {

/// Contents are an array's bytes after a launch, wherever they lie. Any thread may read them.
class Contents {
 public:
  virtual ~Contents() = default;
  virtual void read(Count offset, std::span<std::byte> into) const = 0;
};

class HostContents final : public Contents {
 public:
  explicit HostContents(ZeroedArray<std::byte> bytes) : bytes_(std::move(bytes)) {}
  void read(Count offset, std::span<std::byte> into) const override {
    std::ranges::copy(bytes_.span().subspan(offset, into.size()), into.begin());
  }

 private:
  ZeroedArray<std::byte> bytes_;
};

}  // namespace gridscope
