#pragma once

#include <cstdint>
#include <string>

#include "app/base/dim3.hpp"

namespace gridscope {

/// A card has the properties that decide how many blocks a GPU runs at once.
struct Card {
  std::string name;
  /// The value is 86 for compute capability 8.6.
  int capability = 0;
  int sms = 0;
  /// These three limits are for each SM.
  int threads = 0;
  Count shared_bytes = 0;
  int registers = 65'536;

  bool operator==(const Card&) const = default;
};

/// A stamp is what a block noted on a GPU: its SM, and that SM's clock as it started and as it ended.
struct BlockStamp {
  std::uint64_t sm;
  std::uint64_t start;
  std::uint64_t end;
};

}  // namespace gridscope
