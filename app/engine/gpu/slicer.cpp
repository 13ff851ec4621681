#include "app/engine/gpu/slicer.hpp"

#include <algorithm>

namespace gridscope::gpu {

Slicer::Slicer(const Launch& launch, const Detail& detail, const RunRequest& request, Sizes sizes)
    : detail_(detail),
      end_(launch.blocks()),
      whole_(request.whole),
      sizes_{std::min(sizes.least_blocks, sizes.most_blocks), sizes.most_blocks},
      size_(sizes_.least_blocks) {}

std::optional<Slice> Slicer::next() {
  const auto detailed_block = [&] { return detailed_ < std::ssize(detail_.blocks) ? detail_.blocks[detailed_] : end_; };
  const Count begin = whole_ ? last_.end : detailed_block();
  if (begin == end_) return std::nullopt;
  const Count limit = std::min(begin + size_, end_);
  if (begin < detailed_block()) return Slice{last_ = {begin, std::min(limit, detailed_block())}};
  const Count place = detailed_ * detail_.block_size;
  for (last_ = {begin, begin}; last_.end < limit && detailed_block() == last_.end; ++last_.end) ++detailed_;
  return Slice{last_, place};
}

void Slicer::took(std::chrono::duration<double> time) {
  constexpr std::chrono::milliseconds aim{20};
  constexpr double fastest_growth = 32;
  const Count blocks = last_.end - last_.begin;
  if (blocks < size_ && time < aim) return;
  const auto wanted = static_cast<Count>(static_cast<double>(blocks) * std::min(aim / time, fastest_growth));
  size_ = std::clamp(wanted, sizes_.least_blocks, sizes_.most_blocks);
}

}  // namespace gridscope::gpu
