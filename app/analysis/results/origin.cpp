#include "app/analysis/results/origin.hpp"

#include <set>

#include "app/engine/cpu/flow_tracer.hpp"

namespace gridscope {
namespace {

/// Returns the first holdings that a value is made of. A value with too many parts to keep sets `is_cut`.
std::set<HoldingId> sources_of(const FlowTrace& flow, ValueId value, bool& is_cut) {
  std::set<HoldingId> sources;
  std::set<ValueId> seen;
  for (std::vector pending = {value}; !pending.empty();) {
    const ValueId id = pending.back();
    pending.pop_back();
    if (id == 0 || !seen.insert(id).second) continue;
    const FlowValue& each = flow.values[id];
    is_cut = is_cut || each.kind == FlowValue::Kind::many;
    if (each.kind != FlowValue::Kind::element) {
      pending.insert(pending.end(), each.parts.begin(), each.parts.end());
    } else if (const Holding& holding = flow.holdings[each.parts[0]]; holding.is_written()) {
      pending.push_back(holding.made_of);
    } else {
      sources.insert(each.parts[0]);
    }
  }
  return sources;
}

/// Runs the block of the element's writer again.
Origin origin_of_element(const Trace& trace, std::size_t array, Count element, const std::stop_token& stop) {
  const record::Mark mark = trace.mark_of(array, element);
  if (!record::was_written(mark)) return {};
  const Launch& launch = *trace.launch;
  const Count thread = record::owner_of(mark);
  const FlowTrace flow = trace_flow(*trace.program, launch, thread, stop);
  Origin origin{.thread = thread, .has_more_reads = !flow.whole};
  std::set<HoldingId> sources;
  std::set<Count> own_results;
  for (const Holding& holding : flow.holdings) {
    const bool is_own = holding.thread == thread % launch.block_size();
    if (!holding.is_written() || holding.array != array) continue;
    if (is_own) own_results.insert(holding.element);
    if (holding.element != element) continue;
    origin.has_other_writers = origin.has_other_writers || !is_own;
    if (is_own) sources.merge(sources_of(flow, holding.made_of, origin.has_more_reads));
  }
  origin.has_other_writers =
      origin.has_other_writers || (mark & record::several_writers) != 0 ||
      (record::strongest_access(mark) == record::Access::atomic && (mark & record::several_threads) != 0);
  // A value that only chose a branch or an address is no part of the result, but a thread with one result read it for
  // that.
  for (const FlowRead& read :
       own_results.size() == 1 && !launch.has_shared_memory() ? flow.reads : std::vector<FlowRead>()) {
    if (read.by_followed && !flow.holdings[read.holding].is_written()) sources.insert(read.holding);
  }
  std::map<std::pair<std::size_t, Count>, std::uint64_t> reads;
  for (const HoldingId id : sources) {
    const Holding& holding = flow.holdings[id];
    if (launch.arrays[holding.array].space != record::Space::shared)
      reads.emplace(std::pair(holding.array, holding.element), holding.bits);
  }
  for (const auto& [place, bits] : reads) origin.reads.push_back({place.first, place.second, bits});
  return origin;
}

}  // namespace

void explain_result(ResultCheck& check, const Trace& attempt, const Counts& counts, const std::optional<Item>& chosen,
                    const std::stop_token& stop) {
  const std::vector<ComparedArray>& arrays = check.comparison.arrays;
  const Launch& launch = *attempt.launch;
  const auto result = std::ranges::find_if(arrays, &ComparedArray::is_result);
  if (result == arrays.end()) throw Error("The reference writes no result at this size.");
  const ComparedArray* wrong = check.comparison.first_wrong();
  const ComparedArray* pair = wrong != nullptr ? wrong : &*result;
  const Dim3& size = launch.arrays[pair->own].shape.size;
  const bool is_untouched = pair->unwritten == size.volume();
  check.element = wrong != nullptr && !is_untouched ? wrong->wrong.stretches().front().begin
                                                    : size.number({size.x / 3, size.y / 3, 0});
  for (const ComparedArray& each : arrays) {
    const bool is_chosen = chosen && chosen->kind == Item::Kind::element &&
                           (chosen->array.empty() ? counts.main_array : launch.array_named(chosen->array)) == each.own;
    if (!is_chosen || !launch.arrays[each.own].holds(chosen->number)) continue;
    pair = &each;
    check.element = chosen->number;
  }
  check.pair = pair - arrays.data();
  if (!launch.arrays[pair->own].holds(check.element)) throw Error("The result has no element at this size.");
  check.own = origin_of_element(attempt, pair->own, check.element, stop);
  check.expected = origin_of_element(check.comparison.reference, pair->given, check.element, stop);
}

}  // namespace gridscope
