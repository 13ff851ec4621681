#include "app/engine/cpu/stepper.hpp"

#include <utility>

#include "app/base/error.hpp"
#include "app/engine/cpu/access.hpp"
#include "app/engine/cpu/lone_block.hpp"

namespace gridscope {
namespace cpu {
namespace {

constexpr std::size_t most_steps = 20'000;
/// This limits the assignments, choices and visits together.
constexpr std::size_t most_changes = 1'500'000;
constexpr std::size_t most_requests_kept = 256;
/// This counts the statements of single warps. A warp's requests are followed this far, even once steps are not kept.
constexpr Count most_statements = 4'000'000;

class Stepper final : public StepObserver {
 public:
  Stepper(const Program& program, const Launch& launch, const StepRequest& request, const std::stop_token& stop)
      : program_(program),
        launch_(launch),
        statements_(statements_of(*program.syntax)),
        block_(program, launch, request.block, stop),
        step_trace_{request} {}

  StepTrace run() && {
    const std::optional<int> followed = step_trace_.request.warp;
    while (followed ? !warps_[*followed].ended() : step_trace_.whole && !std::ranges::all_of(warps_, &Warp::ended)) {
      if (block_.run().stop.stop_requested()) throw Cancelled();
      if (taken_ > most_statements) {
        step_trace_.whole = false;
        break;
      }
      if (!(followed ? step_first_warp() : step_hindmost_warps()) && block_.release()) ++barriers_;
    }
    return std::move(step_trace_);
  }

 private:
  /// These two return false if no warp can run.
  bool step_first_warp() {
    const auto warp = std::ranges::find_if(warps_, [](const Warp& each) { return each.next_position().has_value(); });
    if (warp == warps_.end()) return false;
    begin_step();
    take_statement(*warp);
    end_step();
    return true;
  }

  bool step_hindmost_warps() {
    static constexpr std::uint32_t nowhere = ~0U;
    const auto position_of = [](const Warp& warp) { return warp.next_position().value_or(nowhere); };
    const std::uint32_t hindmost = position_of(*std::ranges::min_element(warps_, {}, position_of));
    if (hindmost == nowhere) return false;
    begin_step();
    for (Warp& warp : warps_) {
      if (position_of(warp) == hindmost) take_statement(warp);
    }
    end_step();
    return true;
  }

  void begin_step() { step_ = {.lanes = std::vector<std::uint32_t>(warps_.size()), .barriers = barriers_}; }

  void take_statement(Warp& warp) {
    warp_ = static_cast<int>(&warp - warps_.data());
    has_chosen_ = turn_is_over_ = false;
    ++taken_;
    warp.advance_while(*this);
  }

  void end_step() {
    changes_ += step_.assignments.size() + step_.choices.size() + step_.visits.size();
    step_trace_.whole = step_trace_.whole && step_trace_.steps.size() < most_steps && changes_ < most_changes;
    if (!step_trace_.whole) return;
    const bool is_own = is_followed() && step_.lines.first > 0;
    if (!is_own && step_.visits.empty() && step_.assignments.empty()) return;
    if (!is_followed()) step_.lines = {};
    // Code outside all statements joins the last step. All that other warps do is one step, until this warp's turn.
    if (is_own || step_trace_.steps.empty() || (!is_followed() && step_trace_.steps.back().lines.first > 0))
      return step_trace_.steps.push_back(std::move(step_));
    std::ranges::copy(step_.visits, std::back_inserter(step_trace_.steps.back().visits));
    std::ranges::copy(step_.assignments, std::back_inserter(step_trace_.steps.back().assignments));
  }

  bool is_followed() const { return step_trace_.request.warp.value_or(warp_) == warp_; }
  int thread_in(int lane) const { return warp_ * record::warp_size + lane; }

  bool admits(const Step& step, LaneMask lanes) override {
    const Instruction& instruction = step.instruction;
    // A variable's probe has the line of its declaration.
    if (instruction.role == Role::probe_variable || instruction.role == Role::probe_real) return true;
    const Lines lines = instruction.line < std::ssize(statements_) ? statements_[instruction.line] : Lines();
    if (lines.first == 0) return true;
    if (turn_is_over_ || (step_.lines.first > 0 && step_.lines != lines)) return false;
    step_.lines = lines;
    if (is_followed()) step_.lanes[warp_] |= lanes;
    step_.waits = step_.waits || instruction.role == Role::barrier;
    return true;
  }

  // A loop on one line is a step for each turn. In any other, the increment and the test are one.
  void looped() override { turn_is_over_ = std::exchange(has_chosen_, true); }

  void assigned(const Step& step, LaneMask active, const Lanes& values) override {
    const Instruction& probe = step.instruction;
    const auto first = static_cast<std::uint32_t>(probe.role == Role::probe_real ? program_.variables.size() : 0);
    for_each_lane(is_followed() ? active : 0, [&](int lane) {
      step_.assignments.push_back({first + probe.target, thread_in(lane), widened(values[lane], probe.type)});
    });
  }

  void chose(const Step& step, LaneMask active, LaneMask holds) override {
    has_chosen_ = true;
    for_each_lane(is_followed() ? active : 0, [&](int lane) {
      step_.choices.push_back({step.instruction.target, thread_in(lane), (holds >> lane & 1) != 0});
    });
  }

  void accessed(const Step& step, LaneMask active, const Lanes& addresses) override {
    if (step_trace_.request.warp == warp_ && step.request_bytes > 0) note_requests(step, active, addresses);
    if (!step_trace_.whole || (!is_followed() && step.access == record::Access::read)) return;
    for_each_lane(active, [&](int lane) {
      const std::uint64_t address = addresses[lane] + step.instruction.offset;
      const std::optional<std::size_t> position = block_.users_array_in(record::region_of(address));
      if (!position) return;
      const Array& array = launch_.arrays[*position];
      const Count element = array.element_at(address);
      const bool performed = element >= 0 && element < array.elements() && address % step.instruction.alignment == 0;
      step_.visits.push_back({static_cast<std::uint8_t>(*position), step.access, performed, thread_in(lane), element,
                              performed ? block_.bits_of(array, element) : 0});
    });
  }

  void note_requests(const Step& step, LaneMask active, const Lanes& addresses) {
    for_each_request(step, active, addresses, [&](record::Region region, const Request& request) {
      const std::optional<std::size_t> array = block_.users_array_in(region);
      if (!array) return;
      WarpRequests& made = step_trace_.requests[{step.operation, *array}];
      if (made.first.size() < most_requests_kept) made.first.push_back(request);
      ++made.count;
    });
  }

  const Program& program_;
  const Launch& launch_;
  std::vector<Lines> statements_;
  LoneBlock block_;
  std::vector<Warp>& warps_ = block_.warps();
  StepTrace step_trace_;
  TracedStep step_;
  /// This warp is running. The other members say what it has done in this step.
  int warp_ = 0;
  bool has_chosen_ = false;
  bool turn_is_over_ = false;
  int barriers_ = 0;
  Count taken_ = 0;
  std::size_t changes_ = 0;
};

}  // namespace
}  // namespace cpu

StepTrace step_through_block(const Program& program, const Launch& launch, const StepRequest& request,
                             const std::stop_token& stop) {
  return cpu::Stepper(program, launch, request, stop).run();
}

}  // namespace gridscope
