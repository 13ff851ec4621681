#include "app/engine/cpu/watch/watch_record.hpp"

namespace gridscope {

void WatchRecord::add(record::Region source, const UnsetUses& uses) {
  const auto [known, is_new] = unset_uses.try_emplace(source, uses);
  if (is_new) return;
  const UnsetUses before = known->second;
  UnsetUses& all = known->second = uses.thread < before.thread ? uses : before;
  all.threads = before.threads + uses.threads;
  all.surest = std::max(before.surest, uses.surest);
}

void WatchRecord::add(const BadMasks& masks) {
  const Count threads = bad_masks.threads + masks.threads;
  const auto rank = [](const BadMasks& each) { return std::tuple(each.line > 0, each.reason, -each.thread); };
  if (bad_masks.threads == 0 || rank(masks) > rank(bad_masks)) bad_masks = masks;
  bad_masks.threads = threads;
}

void WatchRecord::add(const SplitBlocks& split) {
  if (splits.blocks == 0 || (split.blocks > 0 && split.threads[0].thread < splits.threads[0].thread))
    splits.threads = split.threads;
  splits.blocks += split.blocks;
}

}  // namespace gridscope
