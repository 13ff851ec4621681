#include "app/analysis/order/history.hpp"

namespace gridscope {
namespace {

constexpr int manner_count = 16;

/// Two volatile accesses conflict, although PTX gives them an order. Code that shares data that way counts on lanes
/// that run in step, or lacks a fence.
constexpr bool conflict(Manner a, Manner b, bool in_one_block) {
  constexpr Manner strong = manner::is_atomic | manner::is_volatile;
  const bool are_atomic = (a & strong) != 0 && (b & strong) != 0 && ((a | b) & manner::is_atomic) != 0 &&
                          (in_one_block || ((a | b) & manner::for_block) == 0);
  return ((a | b) & manner::writes) != 0 && !are_atomic;
}

bool is_plain_write(const PastAccess& access) { return (access.manner & ~manner::is_volatile) == manner::writes; }

/// For each manner, this has those that may conflict with it in another block.
constexpr auto conflicting_manners = [] {
  std::array<std::uint16_t, manner_count> all{};
  for (Manner a = 0; a < manner_count; ++a) {
    for (Manner b = 0; b < manner_count; ++b) all[a] |= conflict(a, b, false) ? 1U << b : 0U;
  }
  return all;
}();

}  // namespace

Manner manner_of(const Instruction& access) {
  return (access.opcode != "ld" ? manner::writes : 0) | (access.is_atomic() ? manner::is_atomic : 0) |
         (access.has("volatile") ? manner::is_volatile : 0) | (access.has("cta") ? manner::for_block : 0);
}

Rivalry Histories::add(List& list, PastAccess current, const BlockClock& clock, Reach reach) {
  Rivalry found;
  // These are this block's first thread with the new access's manner, and the number of such accesses in other blocks.
  std::optional<Count> alike_here;
  int alike_elsewhere = 0;
  bool is_needed = true;
  for (List* link = &list; *link != 0;) {
    const PastAccess& earlier = nodes_[*link].access;
    const bool is_here = clock.is_in_block(earlier.thread);
    if (reach == Reach::one_block && (!is_here || clock.is_before_barrier(earlier.time))) {
      release(*link);
      break;
    }
    if (!is_here && clock.has_fences() && (nodes_[*link].manners & conflicting_manners[current.manner]) == 0) break;
    const bool conflicts = conflict(earlier.manner, current.manner, is_here);
    const bool is_alike = earlier.manner == current.manner;
    const bool is_ordered =
        (conflicts || (is_alike && is_here)) && clock.orders(earlier.thread, earlier.time, current.thread);
    if (is_ordered && (is_alike || current.manner == manner::writes)) {
      current.has_value = current.has_value && (!is_alike || !is_harmful(earlier, current));
      drop(*link);
      continue;
    }
    if (conflicts && !is_ordered) {
      found.writes_collide = found.writes_collide || (is_plain_write(earlier) && is_plain_write(current));
      if (!found.rival || (!is_harmful(*found.rival, current) && is_harmful(earlier, current))) found.rival = earlier;
      // With fences a list may have an access of every block, and one race is enough to know.
      if (!is_here && clock.has_fences()) return found;
    }
    // Two accesses whose threads are apart are enough, as any later thread is apart from one of them.
    if (is_alike && is_here && !alike_here) alike_here = earlier.thread;
    if (is_alike && is_here && clock.are_apart(alike_here.value_or(0), earlier.thread)) is_needed = false;
    if (is_alike && !is_here && !clock.has_fences() && ++alike_elsewhere > 1) is_needed = false;
    link = &nodes_[*link].next;
  }
  if (is_needed) push(list, current);
  return found;
}

void Histories::push(List& list, const PastAccess& access) {
  const Node node{access, list, static_cast<std::uint16_t>(nodes_[list].manners | 1U << access.manner)};
  if (free_ == 0) {
    list = static_cast<List>(nodes_.size());
    return nodes_.push_back(node);
  }
  list = std::exchange(free_, nodes_[free_].next);
  nodes_[list] = node;
}

void Histories::drop(List& link) {
  const List dropped = std::exchange(link, nodes_[link].next);
  nodes_[dropped].next = std::exchange(free_, dropped);
}

void Histories::release(List& list) {
  while (list != 0) drop(list);
}

}  // namespace gridscope
