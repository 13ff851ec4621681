#include "app/base/ranges.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>
#include <utility>

namespace gridscope {
namespace {

using Bits = std::bitset<80>;

Bits bits_of(const Ranges& ranges) {
  Bits bits;
  Count last_end = -1;
  for (const Range& stretch : ranges.stretches()) {
    EXPECT_GT(stretch.begin, std::exchange(last_end, stretch.end));
    for (Count i = stretch.begin; i < stretch.end; ++i) bits.set(i);
  }
  return bits;
}

TEST(Ranges, AgreeWithABitForEachByte) {
  std::seed_seq seed{7};
  std::mt19937 random(seed);
  for (int trial = 0; trial < 500; ++trial) {
    std::array<Ranges, 2> ranges;
    std::array<Bits, 2> bits;
    for (int step = 0; step < trial % 16; ++step) {
      const auto begin = static_cast<Count>(random() % 64);
      const Count end = begin + static_cast<Count>(random() % 12);
      ranges[step % 2].add({begin, end});
      for (Count i = begin; i < end; ++i) bits[step % 2].set(i);
    }
    EXPECT_EQ(bits_of(ranges[0].without(ranges[1])), bits[0] & ~bits[1]);
    ranges[0].add(ranges[1]);
    EXPECT_EQ(bits_of(ranges[0]), bits[0] | bits[1]);
    EXPECT_EQ(ranges[0].total(), (bits[0] | bits[1]).count());
  }
}

}  // namespace
}  // namespace gridscope
