#include "app/analysis/tiles/block_flow.hpp"

#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "app/analysis/tiles/regions.hpp"

namespace gridscope {
namespace {

constexpr std::size_t most_phases = 512;
constexpr std::size_t most_rounds = 256;

void sort_and_merge(std::vector<Count>& elements) {
  std::ranges::sort(elements);
  elements.erase(std::ranges::unique(elements).begin(), elements.end());
}

std::vector<FlowArray> flow_arrays(const FlowTrace& trace, const Launch& launch) {
  std::map<std::size_t, FlowArray> touched;
  for (const Holding& holding : trace.holdings) {
    const Array& array = launch.arrays[holding.array];
    const FlowArray::Use use = array.space == record::Space::shared ? FlowArray::Use::shared : FlowArray::Use::input;
    FlowArray& own = touched.try_emplace(holding.array, holding.array, use, array.shape).first->second;
    own.shape.size.x = std::max<Count>(own.shape.size.x, 1);
    if (array.holds(holding.element)) (holding.is_written() ? own.stored : own.loaded).push_back(holding.element);
  }
  std::vector<FlowArray> arrays;
  for (auto& [position, array] : touched) {
    sort_and_merge(array.loaded);
    sort_and_merge(array.stored);
    if (array.use == FlowArray::Use::input && !array.stored.empty()) array.use = FlowArray::Use::output;
    arrays.push_back(std::move(array));
  }
  std::ranges::stable_sort(arrays, {}, &FlowArray::use);
  return arrays;
}

class FlowBuilder {
 public:
  FlowBuilder(BlockFlow& flow, const Launch& launch) : flow_(flow), holdings_(flow.trace.holdings), launch_(launch) {
    for (HoldingId id = 0; id < holdings_.size(); ++id) cells_.push_back(cell_of(id));
    mark_ghosts();
  }

  void add_phases() {
    const std::size_t intervals = flow_.trace.barrier_lines.size() + 1;
    std::vector<bool> fills(intervals);
    std::vector<bool> uses(intervals);
    for (const Holding& holding : holdings_) {
      if (is_shared(holding) && takes_from_outside(holding)) fills[holding.interval] = true;
    }
    for (const FlowRead& read : flow_.trace.reads) {
      if (is_shared(holdings_[read.holding])) uses[read.interval] = true;
    }
    std::vector<Phase>& phases = flow_.phases = {{.intervals = {0, 0}, .filled_in = static_cast<int>(intervals) - 1}};
    std::vector<std::size_t> phase_of;
    bool is_filled = false;
    bool is_used = false;
    for (int i = 0; std::cmp_less(i, intervals); ++i) {
      if (fills[i] && is_filled && is_used) {
        phases.push_back({.intervals = {i, i}});
        is_used = false;
      }
      if (fills[i]) phases.back().filled_in = i;
      is_filled = is_filled || fills[i];
      is_used = is_used || (is_filled && uses[i]);
      phases.back().intervals.end = i + 1;
      phase_of.push_back(phases.size() - 1);
    }
    fill_phases(phase_of);
  }

  void add_rounds() {
    // The writes of one statement belong in one round, which is known only once all of them have been seen.
    std::map<Turn, int> floors;
    std::vector<int> round_of;
    for (int pass = 0; pass < 2; ++pass) round_of = rounds_of_holdings(floors);
    std::map<std::pair<int, std::size_t>, std::vector<FlowCell>> rounds;
    for (HoldingId id = 0; id < holdings_.size(); ++id) {
      const Holding& holding = holdings_[id];
      if (launch_.arrays[holding.array].holds(holding.element) && (holding.is_written() || !is_shared(holding)))
        rounds[{round_of[id], flow_.place_of(holding.array)}].push_back(cells_[id]);
    }
    for (auto& [key, cells] : rounds) {
      if (flow_.rounds.size() == most_rounds) break;
      Round round{key.second, std::move(cells), key.first == 0};
      if (!flow_.rounds.empty() && flow_.rounds.back().array == round.array && only_clears(flow_.rounds.back())) {
        round.cleared = std::move(flow_.rounds.back().cells);
        flow_.rounds.pop_back();
      }
      flow_.rounds.push_back(std::move(round));
    }
    flow_.trace.whole = flow_.trace.whole && rounds.size() <= most_rounds;
  }

 private:
  /// A turn is an interval, a line, and how often a thread has written on that line in that interval.
  using Turn = std::array<int, 3>;

  bool only_clears(const Round& round) const {
    const auto is_constant = [&](const FlowCell& cell) {
      return holdings_[cell.holding].made_of == 0 && holdings_[cell.holding].bits == 0;
    };
    return !round.is_input && round.cleared.empty() && std::ranges::all_of(round.cells, is_constant);
  }

  /// A write comes a round after what it is made of, and after what it replaces. `floors` counts rounds from the start
  /// of the interval.
  std::vector<int> rounds_of_holdings(std::map<Turn, int>& floors) const {
    std::vector<int> round_of(holdings_.size());
    std::map<std::tuple<std::size_t, Count, int>, HoldingId> latest;
    std::map<std::pair<int, int>, int> writes;
    int interval = -1;
    int first = 1;
    int last = 0;
    for (HoldingId id = 0; id < holdings_.size(); ++id) {
      const Holding& holding = holdings_[id];
      if (!holding.is_written()) continue;
      if (std::exchange(interval, holding.interval) != holding.interval) {
        first = last + 1;
        writes.clear();
      }
      int& floor = floors[{interval, holding.line, writes[{holding.thread, holding.line}]++}];
      int round = first + floor;
      // A value that another thread has only just written on the same line comes from a race, and makes no new round.
      const auto follow = [&](HoldingId earlier, int gap) {
        const Holding& other = holdings_[earlier];
        const bool races = other.is_written() && other.interval == interval && other.line == holding.line &&
                           other.thread / record::warp_size != holding.thread / record::warp_size;
        round = std::max(round, round_of[earlier] + (races ? 0 : gap));
      };
      for (const HoldingId source : flow_.sources_of(holding.made_of)) follow(source, 1);
      const auto [before, is_first] = latest.try_emplace({holding.array, holding.element, holding.part}, id);
      // Atomics on one element may come in any order, so they share a round.
      if (!is_first) follow(before->second, holdings_[before->second].access == record::Access::atomic ? 0 : 1);
      before->second = id;
      floor = round - first;
      last = std::max(last, round_of[id] = round);
    }
    return round_of;
  }

  bool is_shared(const Holding& holding) const { return launch_.arrays[holding.array].space == record::Space::shared; }

  bool takes_from_outside(const Holding& holding) const {
    return std::ranges::any_of(flow_.sources_of(holding.made_of),
                               [&](HoldingId source) { return !is_shared(holdings_[source]); });
  }

  CellRole role_of_load(const Holding& source) const {
    if (!launch_.arrays[source.array].holds(source.element)) return CellRole::illegal;
    const bool is_halo = std::ranges::binary_search(flow_.arrays[flow_.place_of(source.array)].halo, source.element);
    return is_halo ? CellRole::halo : CellRole::loaded;
  }

  FlowCell cell_of(HoldingId id) const {
    const Holding& holding = holdings_[id];
    if (!holding.is_written()) return {id, role_of_load(holding), id};
    const std::vector<HoldingId> sources = flow_.sources_of(holding.made_of);
    if (!is_shared(holding) || holding.access != record::Access::write || sources.size() != 1) return {id};
    const Holding& source = holdings_[sources.front()];
    if (!is_shared(source)) return {id, role_of_load(source), sources.front()};
    // A cell that is only moved within shared memory keeps its source.
    const bool is_copy = flow_.trace.values[holding.made_of].kind == FlowValue::Kind::element;
    return is_copy ? FlowCell{id, cells_[sources.front()].role, cells_[sources.front()].source} : FlowCell{id};
  }

  /// A constant is a ghost if its array is loaded into, and it is not just a clearing ahead of that.
  void mark_ghosts() {
    std::set<std::size_t> tiles;
    for (const FlowCell& cell : cells_) {
      if (cell.source && holdings_[cell.holding].is_written()) tiles.insert(holdings_[cell.holding].array);
    }
    std::vector<bool> is_read(holdings_.size());
    for (const FlowRead& read : flow_.trace.reads) is_read[read.holding] = true;
    std::set<std::pair<std::size_t, Count>> overwritten;
    for (FlowCell& cell : std::views::reverse(cells_)) {
      const Holding& holding = holdings_[cell.holding];
      if (!tiles.contains(holding.array)) continue;
      const bool is_last = overwritten.emplace(holding.array, holding.element).second;
      if (holding.access == record::Access::write && holding.made_of == 0 && (is_last || is_read[cell.holding]))
        cell.role = CellRole::ghost;
    }
  }

  void fill_phases(const std::vector<std::size_t>& phase_of) {
    std::vector<Phase>& phases = flow_.phases;
    for (const FlowRead& read : flow_.trace.reads) {
      const Holding& holding = holdings_[read.holding];
      Phase& phase = phases[phase_of[read.interval]];
      if (!launch_.arrays[holding.array].holds(holding.element)) continue;
      if (!holding.is_written() && !is_shared(holding)) phase.loads.push_back(read.holding);
      if (read.by_followed) phase.used.push_back(read.holding);
    }
    for (HoldingId id = 0; id < holdings_.size(); ++id) {
      if (holdings_[id].is_written() && !is_shared(holdings_[id]))
        phases[phase_of[holdings_[id].interval]].stores.push_back(id);
    }
    flow_.trace.whole = flow_.trace.whole && phases.size() <= most_phases;
    phases.resize(std::min(phases.size(), most_phases));
    std::map<std::pair<std::size_t, Count>, FlowCell> shared;
    HoldingId next = 0;
    for (Phase& phase : phases) {
      for (; next < holdings_.size() && holdings_[next].interval <= phase.filled_in; ++next) {
        const Holding& holding = holdings_[next];
        if (is_shared(holding) && holding.is_written()) shared[{holding.array, holding.element}] = cells_[next];
      }
      std::ranges::copy(std::views::values(shared), std::back_inserter(phase.cells));
    }
  }

  BlockFlow& flow_;
  const std::vector<Holding>& holdings_;
  const Launch& launch_;
  /// There is a cell for each holding.
  std::vector<FlowCell> cells_;
};

/// A row of threads works on vectors, unless its tiles have rows, or it goes straight to a matrix.
bool works_on_vectors(const BlockFlow& flow, const Launch& launch) {
  const auto has_rows = [&](const FlowArray& each) {
    return each.shape.rank > 1 && (each.use == FlowArray::Use::shared || !launch.has_shared_memory());
  };
  return !flow.product && launch.block.size.rank() == 1 && std::ranges::none_of(flow.arrays, has_rows);
}

}  // namespace

Count BlockFlow::steps() const {
  return std::max<Count>({std::ssize(phases), std::ranges::count(rounds, false, &Round::is_input), 1});
}

std::vector<HoldingId> BlockFlow::sources_of(ValueId value) const {
  std::vector<HoldingId> sources;
  std::set<ValueId> seen;
  if (trace.values[value].weight > record::warp_size) return {};
  for (std::vector<ValueId> waiting = {value}; !waiting.empty();) {
    const FlowValue& each = trace.values[waiting.back()];
    const bool is_new = each.weight > 0 && seen.insert(waiting.back()).second;
    waiting.pop_back();
    if (is_new && each.kind == FlowValue::Kind::element) sources.push_back(each.parts[0]);
    if (is_new && each.kind != FlowValue::Kind::element)
      waiting.insert(waiting.end(), each.parts.rbegin(), each.parts.rend());
  }
  return sources;
}

BlockFlow block_flow_of(FlowTrace trace, const Launch& launch) {
  BlockFlow flow{.arrays = flow_arrays(trace, launch)};
  flow.trace = std::move(trace);
  for (const FlowRead& read : flow.trace.reads) {
    const record::Space space = launch.arrays[flow.trace.holdings[read.holding].array].space;
    flow.global_reads += space == record::Space::global ? read.times : 0;
    flow.shared_reads += space == record::Space::shared ? read.times : 0;
  }
  find_regions(flow, launch);
  FlowBuilder builder(flow, launch);
  works_on_vectors(flow, launch) ? builder.add_rounds() : builder.add_phases();
  return flow;
}

}  // namespace gridscope
