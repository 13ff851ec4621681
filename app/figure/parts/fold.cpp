#include "app/figure/parts/fold.hpp"

#include <numeric>

#include "app/analysis/key_threads.hpp"

namespace gridscope {
namespace {

std::vector<Count> consecutive(Count first, Count count) {
  std::vector<Count> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

class ThreadFold {
 public:
  ThreadFold(const FigureData& figure_data, const FoldMeasures& measures, double room)
      : trace_(figure_data.trace), size_(figure_data.launch().block_size()), measures_(measures), room_(room) {}

  std::vector<FoldedBlock> result() const { return fold(shown_); }
  bool shows(Count thread) const { return shown_.contains(thread); }

  /// Adds all these threads and the ends of their blocks. Adds none if the diagram would have to shrink past `scale`.
  bool add(const std::vector<Count>& threads, double scale) {
    std::set<Count> more = shown_;
    for (const Count thread : threads) {
      const Count block = thread / size_;
      if (thread < 0 || !trace_.has_detail(block)) return false;
      more.insert({thread, block * size_, (block + 1) * size_ - 1});
    }
    if (!shown_.empty() && measures_.width_of(fold(more)) * scale > room_) return false;
    shown_ = std::move(more);
    return true;
  }

  /// Shows as many of the block's leading threads as the other blocks have.
  bool open(Count block, double scale = 1) { return add(consecutive(block * size_, leading_), scale); }

  /// Shows one more leading thread in each open block, except in blocks that a boundary has already made long.
  bool lengthen() {
    if (leading_ >= size_) return false;
    std::vector<Count> threads;
    for (const FoldedBlock& block : result()) {
      const bool long_enough = std::ssize(block.threads) > leading_ + 4;
      if (!block.threads.empty() && !long_enough) threads.push_back(block.blocks.begin * size_ + leading_);
    }
    if (!add(threads, 1)) return false;
    ++leading_;
    return true;
  }

 private:
  std::vector<FoldedBlock> fold(const std::set<Count>& shown) const {
    std::vector<FoldedBlock> blocks;
    Count next = 0;
    for (auto thread = shown.begin(); thread != shown.end(); thread = shown.lower_bound(next * size_)) {
      const Count block = *thread / size_;
      if (block > next) blocks.push_back({{next, block}});
      next = block + 1;
      blocks.push_back({{block, next}, folded(shown, block * size_, next * size_)});
    }
    if (next < trace_.launch->blocks()) blocks.push_back({{next, trace_.launch->blocks()}});
    return blocks;
  }

  const Trace& trace_;
  Count size_;
  FoldMeasures measures_;
  double room_;
  std::set<Count> shown_;
  Count leading_ = 1;
};

ThreadFold fold_for(const FigureData& figure_data, std::optional<Count> first, const FoldMeasures& measures,
                    double room) {
  const Launch& launch = figure_data.launch();
  ThreadFold folding(figure_data, measures, room);
  const bool few = real(launch.threads()) * measures.cell * measures.smallest_scale <= room;
  if (few && folding.add(consecutive(0, launch.threads()), measures.smallest_scale)) return folding;
  if (first) folding.add({*first}, measures.smallest_scale);
  for (const Count thread : measures.with_key_threads ? key_threads(figure_data.trace, figure_data.report.counts)
                                                      : std::vector{launch.threads() - 1})
    folding.add({thread}, measures.smallest_scale);
  folding.add({0}, measures.smallest_scale);
  const Count last = launch.blocks() - 1;
  // If there are few blocks, the diagram shrinks a little to show them all.
  folding.open(std::min<Count>(1, last), last <= 3 ? 0.85 : 1);
  if (last == 3) folding.open(2, 0.85);
  folding.lengthen();
  folding.lengthen();
  folding.open(last - 1);
  for (Count block = 2; block < last && folding.open(block);) ++block;
  while (folding.lengthen()) {
  }
  return folding;
}

}  // namespace

std::vector<Range> folded(const std::set<Count>& shown, Count first, Count end) {
  std::vector<Range> bins;
  for (Count next = first; next < end; next = bins.back().end) {
    const auto found = shown.lower_bound(next);
    const Count stop = found == shown.end() ? end : std::min(*found, end);
    bins.push_back({next, std::max(stop, next + 1)});
  }
  return bins;
}

double FoldMeasures::width_of(const FoldedBlock& block) const {
  return block.threads.empty() ? folded_blocks
                               : std::max(real(std::ssize(block.threads)) * cell + 2 * padding, narrowest_block);
}

double FoldMeasures::width_of(const std::vector<FoldedBlock>& blocks) const {
  double total = -gap;
  for (const FoldedBlock& block : blocks) total += width_of(block) + gap;
  return total;
}

std::vector<FoldedBlock> fold_threads(const FigureData& figure_data, std::optional<Count> also,
                                      const FoldMeasures& measures, double room) {
  // Choosing a thread that is shown anyway must not move the others.
  const ThreadFold plain = fold_for(figure_data, std::nullopt, measures, room);
  return !also || plain.shows(*also) ? plain.result() : fold_for(figure_data, also, measures, room).result();
}

}  // namespace gridscope
