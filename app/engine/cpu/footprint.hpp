#pragma once

#include <tuple>
#include <utility>

#include "app/engine/cpu/decode.hpp"
#include "app/engine/cpu/memory.hpp"
#include "kernels/record/requests.hpp"

namespace gridscope::cpu {

/// A worker keeps a footprint for each access of the code. It says where the lanes went last time. They mostly go to
/// the same places again, only shifted, and then there is no need to look at single lanes.
class Footprint {
 public:
  /// Takes in the next access. Returns whether all active lanes stay inside one array, aligned. Only then do the other
  /// members mean anything.
  bool follow(const Step& step, LaneMask active, const Lanes& addresses, const WorkerMemory& memory,
              const Vectors& vectors) {
    const Instruction& instruction = step.instruction;
    const std::uint64_t first = addresses[std::countr_zero(active)] + instruction.offset;
    region_ = record::region_of(first);
    const std::uint64_t to_offset = instruction.offset - record::address_of(region_);
    const Count last = memory[region_].bytes - instruction.type.bytes();
    shift_ = static_cast<Count>(first - record::address_of(region_) - spread_.offsets[std::countr_zero(active)]);
    if (active != spread_.lanes || !vectors.matches(addresses, to_offset - shift_, spread_)) {
      if (!survey(step, active, addresses, to_offset, last, vectors)) return false;
    }
    return lowest() >= 0 && lowest() <= highest() && highest() <= last && (shift_ & (instruction.alignment - 1)) == 0;
  }

  record::Region region() const { return region_; }
  /// A lane's offset in the array is its offset in the spread, plus the shift.
  const Spread& spread() const { return spread_; }
  Count shift() const { return shift_; }
  Count lowest() const { return static_cast<Count>(spread_.lowest + shift_); }
  Count highest() const { return static_cast<Count>(spread_.highest + shift_); }
  /// This number changes whenever the spread does.
  Count surveys() const { return surveys_; }

  /// Returns false if the warp's last access here was the very same, so that it would add nothing to the marks.
  bool is_news_from(Count warp_start) {
    const std::tuple now(warp_start, region_, shift_, surveys_);
    return std::exchange(marked_, now) != now;
  }

  /// Returns a place for the tally of this access. It has no request unless an earlier access must have had the same.
  record::RequestTally& known_request() {
    const auto place = static_cast<std::size_t>(shift_ & (record::sector_bytes - 1));
    if (place >= known_requests_.size()) known_requests_.resize(place + 1);
    KnownRequest& known = known_requests_[place];
    if (known.surveys != surveys_ || known.region != region_) known = {surveys_, region_};
    return known.tally;
  }

 private:
  struct KnownRequest {
    Count surveys = 0;
    record::Region region = 0;
    record::RequestTally tally{};
  };

  bool survey(const Step& step, LaneMask active, const Lanes& addresses, std::uint64_t to_offset, Count last,
              const Vectors& vectors) {
    vectors.survey(addresses, to_offset, active, step.instruction.type.bytes(), step.instruction.alignment, spread_);
    shift_ = 0;
    ++surveys_;
    const bool is_inside = spread_.aligned && std::cmp_less_equal(spread_.highest, last);
    if (!is_inside) spread_.lanes = 0;
    return is_inside;
  }

  Spread spread_{};
  record::Region region_ = 0;
  Count shift_ = 0;
  Count surveys_ = 0;
  std::tuple<Count, record::Region, Count, Count> marked_;
  std::vector<KnownRequest> known_requests_;
};

}  // namespace gridscope::cpu
