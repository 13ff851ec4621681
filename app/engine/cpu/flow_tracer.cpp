#include "app/engine/cpu/flow_tracer.hpp"

#include <unordered_map>

#include "app/base/error.hpp"
#include "app/engine/cpu/lone_block.hpp"

namespace gridscope {
namespace cpu {
namespace {

using ValueKind = FlowValue::Kind;

/// This limits the values, holdings, reads and assignments together.
constexpr std::size_t most_flow_entries = 3'000'000;
constexpr Count most_flow_steps = 20'000'000;
/// A warp's shuffles can bring this many values together.
constexpr int heaviest_value = record::warp_size;
constexpr ValueId many_values = 1;

/// Returns nothing for an instruction that only passes its source on.
std::optional<ValueKind> kind_of_value(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "mov" || opcode == "cvt") return std::nullopt;
  if (opcode == "fma" || opcode == "mad") return ValueKind::product_and_sum;
  if (opcode == "add" || opcode == "sub") return opcode == "add" ? ValueKind::sum : ValueKind::difference;
  return opcode == "mul" ? ValueKind::product : opcode == "div" ? ValueKind::quotient : ValueKind::function;
}

class FlowTracer final : public StepObserver {
 public:
  FlowTracer(const Program& program, const Launch& launch, Count thread, const std::stop_token& stop)
      : program_(program),
        launch_(launch),
        block_(program, launch, launch.block_of(thread), stop),
        followed_(static_cast<int>(thread % launch.block_size())),
        slots_(block_.run().decoded.initial.size()),
        ids_(slots_ * launch.warps_per_block()),
        trace_{.thread = thread, .values = {{}, {.kind = ValueKind::many, .weight = heaviest_value + 1}}} {}

  FlowTrace run() && {
    std::vector<Warp>& warps = block_.warps();
    while (trace_.whole) {
      if (block_.run().stop.stop_requested()) throw Cancelled();
      for (warp_ = 0; warp_ < std::ssize(warps); ++warp_) warps[warp_].advance_while(*this);
      if (std::ranges::all_of(warps, &Warp::ended)) break;
      if (trace_.whole && block_.release()) trace_.barrier_lines.push_back(barrier_line_);
    }
    return std::move(trace_);
  }

 private:
  using LaneIds = std::array<ValueId, record::warp_size>;
  struct Element {
    ValueId value;
    /// This is the position of the holding's last read.
    std::optional<std::size_t> read;
  };

  int interval() const { return static_cast<int>(trace_.barrier_lines.size()); }
  int thread_in(int lane) const { return warp_ * record::warp_size + lane; }
  LaneIds& ids_in(RegisterIndex slot) { return ids_[warp_ * slots_ + slot]; }
  std::uint64_t bits_in(RegisterIndex slot, int lane) const { return block_.warps()[warp_].values_in(slot)[lane]; }

  ValueId add(const FlowValue& value) {
    trace_.values.push_back(value);
    return static_cast<ValueId>(trace_.values.size() - 1);
  }

  ValueId combined(FlowValue value, int lane) {
    for (const ValueId part : value.parts) value.weight += trace_.values[part].weight;
    if (value.weight == 0) return 0;
    value.weight = std::min(value.weight, heaviest_value + 1);
    return value.weight > heaviest_value && thread_in(lane) != followed_ ? many_values : add(value);
  }

  bool admits(const Step& step, LaneMask lanes) override {
    const std::size_t entries =
        trace_.values.size() + trace_.holdings.size() + trace_.reads.size() + trace_.assignments.size();
    trace_.whole = trace_.whole && entries < most_flow_entries && ++steps_ < most_flow_steps;
    if (!trace_.whole) return false;
    // The followed thread's last result is in its register by now.
    if (unfinished_ && warp_ == followed_ / record::warp_size) {
      trace_.values[unfinished_->first].bits = bits_in(unfinished_->second, followed_ % record::warp_size);
      unfinished_.reset();
    }
    const Instruction& instruction = step.instruction;
    if (instruction.role == Role::barrier) barrier_line_ = instruction.line;
    if (step.guard)
      for_each_lane(lanes, [&](int lane) {
        if (((bits_in(*step.guard, lane) & 1) != 0) == instruction.guard.negated) lanes &= ~lane_bit(lane);
      });
    if (instruction.role == Role::compute) compute(step, lanes);
    if (instruction.role == Role::collective && step.slots[0] != sink_slot) exchange(step, lanes);
    return true;
  }

  void compute(const Step& step, LaneMask lanes) {
    const Instruction& instruction = step.instruction;
    const std::size_t sources = std::min<std::size_t>(instruction.operands.size() - 1, 3);
    LaneIds& results = ids_in(step.slots[0]);
    ValueId any = 0;
    for (std::size_t i = 1; i <= sources; ++i) {
      for (const ValueId id : ids_in(step.slots[i])) any |= id;
    }
    if (any == 0 || instruction.opcode == "setp") return for_each_lane(lanes, [&](int lane) { results[lane] = 0; });
    const std::optional<ValueKind> kind = kind_of_value(instruction);
    // Narrow integers are cut to their width with a mask, which the source does not show.
    const bool masks = instruction.opcode == "and" && instruction.operands[2].kind == Operand::Kind::constant &&
                       (instruction.operands[2].value == 0xff || instruction.operands[2].value == 0xffff);
    const bool selects = instruction.opcode == "selp";
    for_each_lane(lanes, [&](int lane) {
      if (!kind || masks || selects) {
        results[lane] = ids_in(step.slots[selects && (bits_in(step.slots[3], lane) & 1) == 0 ? 2 : 1])[lane];
        return;
      }
      FlowValue value{.kind = *kind, .interval = interval()};
      for (std::size_t i = 0; i < sources; ++i) value.parts[i] = ids_in(step.slots[i + 1])[lane];
      const bool is_followed = thread_in(lane) == followed_ && value.parts != FlowValue().parts;
      if (is_followed) value.type = instruction.type;
      for (std::size_t i = 0; is_followed && i < sources; ++i) {
        if (value.parts[i] == 0) value.parts[i] = add({.type = value.type, .bits = bits_in(step.slots[i + 1], lane)});
      }
      results[lane] = combined(value, lane);
      if (is_followed) unfinished_ = {results[lane], step.slots[0]};
    });
  }

  void exchange(const Step& step, LaneMask lanes) {
    Lanes offered{};
    if (step.instruction.opcode == "shfl") std::ranges::copy(ids_in(step.slots[3]), offered.begin());
    for_each_lane(lanes, [&](int lane) {
      const Meeting meeting{lanes, offered, lane, static_cast<std::uint32_t>(bits_in(step.slots[4], lane)),
                            static_cast<std::uint32_t>(bits_in(step.slots[5], lane))};
      ids_in(step.slots[0])[lane] =
          step.instruction.opcode == "shfl" ? static_cast<ValueId>(step.collective(meeting).value) : 0;
    });
  }

  Element new_element(const Holding& holding) {
    trace_.holdings.push_back(holding);
    return {add({.kind = ValueKind::element,
                 .weight = 1,
                 .parts = {static_cast<HoldingId>(trace_.holdings.size() - 1)},
                 .type = launch_.arrays[holding.array].element.number,
                 .bits = holding.bits})};
  }

  Holding holding_at(std::size_t position, std::uint64_t address) const {
    const Array& array = launch_.arrays[position];
    const Count place = array.element_at(address);
    const auto part =
        static_cast<int>((record::offset_of(address) - place * array.element.bytes) / array.element.number.bytes());
    return {position, place, part, array.holds(place) ? block_.bits_of(array, place, part) : 0};
  }

  void write(const Step& step, std::size_t position, std::uint64_t address, ValueId value, int lane) {
    Holding holding = holding_at(position, address);
    if (!launch_.arrays[position].holds(holding.element)) return;
    holding.access = step.access;
    holding.thread = thread_in(lane);
    holding.interval = interval();
    holding.line = step.instruction.line;
    holding.made_of = value;
    elements_[address] = new_element(holding);
  }

  ValueId read(std::size_t position, std::uint64_t address, int lane) {
    const auto [entry, is_new] = elements_.try_emplace(address);
    Element& element = entry->second;
    if (is_new) element = new_element(holding_at(position, address));
    if (!element.read || trace_.reads[*element.read].interval != interval()) {
      element.read = trace_.reads.size();
      trace_.reads.push_back({trace_.values[element.value].parts[0], interval()});
    }
    FlowRead& reads = trace_.reads[*element.read];
    ++reads.times;
    reads.by_followed = reads.by_followed || thread_in(lane) == followed_;
    return element.value;
  }

  void accessed(const Step& step, LaneMask active, const Lanes& addresses) override {
    const bool reads = step.access == record::Access::read;
    for_each_lane(active, [&](int lane) {
      const std::uint64_t address = addresses[lane] + step.instruction.offset;
      ValueId value = ids_in(step.slots[2])[lane];
      // An atomic's place is often what the data decides, as in a histogram.
      if (step.access == record::Access::atomic && value == 0) value = ids_in(step.slots[1])[lane];
      ValueId result = 0;
      if (const std::optional<std::size_t> position = block_.users_array_in(record::region_of(address)); !position) {
        ValueId& local = locals_[address * max_block_size + thread_in(lane)];
        result = reads ? local : local = value;
      } else if (reads) {
        result = read(*position, address, lane);
      } else {
        write(step, *position, address, value, lane);
      }
      if (step.slots[0] != sink_slot) ids_in(step.slots[0])[lane] = result;
    });
  }

  void assigned(const Step& step, LaneMask active, const Lanes& values) override {
    const int lane = followed_ % record::warp_size;
    if (thread_in(lane) != followed_ || (active & lane_bit(lane)) == 0) return;
    const Instruction& probe = step.instruction;
    const auto first = static_cast<std::uint32_t>(probe.role == Role::probe_real ? program_.variables.size() : 0);
    trace_.assignments.push_back(
        {first + probe.target, interval(), widened(values[lane], probe.type), ids_in(step.slots[0])[lane]});
  }

  void chose(const Step& /*step*/, LaneMask /*active*/, LaneMask /*holds*/) override {}
  void looped() override {}

  const Program& program_;
  const Launch& launch_;
  LoneBlock block_;
  int followed_;
  std::size_t slots_;
  /// This has the values of each warp's registers.
  std::vector<LaneIds> ids_;
  /// The first is keyed by an address in an array, and the second by a local address and its thread.
  std::unordered_map<std::uint64_t, Element> elements_;
  std::unordered_map<std::uint64_t, ValueId> locals_;
  std::optional<std::pair<ValueId, RegisterIndex>> unfinished_;
  FlowTrace trace_;
  int warp_ = 0;
  int barrier_line_ = 0;
  Count steps_ = 0;
};

}  // namespace
}  // namespace cpu

FlowTrace trace_flow(const Program& program, const Launch& launch, Count thread, const std::stop_token& stop) {
  return cpu::FlowTracer(program, launch, thread, stop).run();
}

}  // namespace gridscope
