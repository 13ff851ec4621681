#pragma once

// These types keep the earlier accesses to a piece of memory that a new access could race with.

#include "app/analysis/order/block_clock.hpp"

namespace gridscope {

/// An access's manner is a set of these flags.
using Manner = std::uint8_t;
namespace manner {
inline constexpr Manner writes = 1;
inline constexpr Manner is_atomic = 2;
inline constexpr Manner is_volatile = 4;
/// The atomic is one only for the threads of its own block.
inline constexpr Manner for_block = 8;
}  // namespace manner

Manner manner_of(const Instruction& access);

struct PastAccess {
  Count thread = 0;
  BlockTime time = 0;
  int line = 0;
  /// A write stored this, or a value of 64 bits that this is a hash of.
  std::uint32_t value = 0;
  Manner manner = 0;
  /// This is false for all but a plain write, and if the thread stored different values in turn.
  bool has_value = false;
};

/// Two writes of the same value do no harm.
inline bool is_harmful(const PastAccess& a, const PastAccess& b) {
  return !a.has_value || !b.has_value || a.value != b.value;
}

struct Rivalry {
  /// This is an earlier access that races with the new one: a harmful one if there is any.
  std::optional<PastAccess> rival;
  bool writes_collide = false;
};

/// Says which threads can touch a piece of memory.
enum class Reach : std::uint8_t { one_block, all_blocks };

/// Holds a list of accesses for each piece of memory, the newest first. An access is dropped only if all that races
/// with it races with one that is kept.
class Histories {
 public:
  /// The empty list is 0.
  using List = std::uint32_t;

  Rivalry add(List& list, PastAccess current, const BlockClock& clock, Reach reach);
  void release(List& list);
  Count bytes() const { return std::ssize(nodes_) * Count{sizeof(Node)}; }

 private:
  struct Node {
    PastAccess access;
    List next = 0;
    /// Bit m is set if this access or an earlier one of the list may have the manner m.
    std::uint16_t manners = 0;
  };

  void drop(List& link);
  void push(List& list, const PastAccess& access);

  std::vector<Node> nodes_ = {{}};
  List free_ = 0;
};

}  // namespace gridscope
