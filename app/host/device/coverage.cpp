#include "app/host/device/coverage.hpp"

#include "app/base/words.hpp"

namespace gridscope {
namespace {

/// Returns the bytes of the allocation's whole elements, without the padding of a pitch.
Ranges bytes_that_count(const Allocation& allocation, Count element_bytes) {
  Ranges all;
  if (allocation.pitch == 0) all.add({0, allocation.bytes / element_bytes * element_bytes});
  for (Count row = 0; allocation.pitch > 0 && row < allocation.bytes; row += allocation.pitch)
    all.add({row, row + allocation.row_bytes});
  return all;
}

bool is_symmetric(const Ranges& gaps, Count bytes) {
  const std::vector<Range>& all = gaps.stretches();
  return std::equal(all.begin(), all.end(), all.rbegin(),
                    [&](const Range& a, const Range& b) { return a.begin == bytes - b.end; });
}

}  // namespace

void Coverage::note(std::size_t group, Count earlier_launches, const Findings& findings,
                    const std::vector<Placement>& placements, const std::vector<Effect>& effects) {
  const bool is_first_of_group = earlier_launches == 0;
  for (const Finding& finding : findings) {
    // Where allocations share an array, the space between them would count.
    if (!is_about_coverage(finding) || std::ranges::count(placements, finding.array, &Placement::name) != 1) continue;
    const auto placement = std::ranges::find(placements, finding.array, &Placement::name);
    const Effect& effect = effects[placement - placements.begin()];
    const bool writes = finding.kind == FindingKind::uncovered;
    Gap gap{placement->allocation,
            group,
            is_first_of_group,
            finding,
            std::max<Count>(placement->element.bytes, 1),
            (writes ? effect.written : effect.read).total()};
    if (!is_first_of_group) gap.finding.remedies.clear();
    // The last step of a reduction often writes over the input of the first.
    if (gap.allocation->read.total() == gap.allocation->bytes) gap.finding.severity = Severity::note;
    if (is_first_of_group && writes) shown_.push_back(gap);
    const auto [known, is_new] = known_.try_emplace({gap.allocation, finding.kind}, gaps_.size());
    if (is_new) gaps_.push_back(std::move(gap));
    // A gap that looks intended in one launch is excused for the whole allocation.
    Severity& severity = gaps_[known->second].finding.severity;
    severity = std::max(severity, finding.severity);
  }
}

std::optional<Finding> Coverage::verdict_on(const Gap& gap) {
  const Allocation& allocation = *gap.allocation;
  const bool writes = gap.finding.kind == FindingKind::uncovered;
  const Ranges& reached = writes ? allocation.written : allocation.read;
  const Ranges all = bytes_that_count(allocation, gap.element_bytes);
  const Ranges left = all.without(reached);
  if (left.empty() || (!writes && !allocation.written.empty())) return std::nullopt;
  if (reached.total() == gap.bytes) return gap.finding;
  const Count count = ceil_div(left.total(), gap.element_bytes);
  const Count first = left.stretches().front().begin / gap.element_bytes;
  return Finding{.kind = gap.finding.kind,
                 .severity = is_symmetric(left, all.end()) ? Severity::note : gap.finding.severity,
                 .message = fmt::format("{} of the {} elements of {} {} never {} by any launch{} {}[{}].",
                                        grouped(count), grouped(all.total() / gap.element_bytes), gap.finding.array,
                                        agreeing(count, "is", "are"), writes ? "written" : "read",
                                        agreeing(count, ":", ", starting at"), gap.finding.array, first),
                 .array = gap.finding.array,
                 .count = count,
                 .element = first};
}

void Coverage::judge(std::vector<LaunchGroup>& groups) const {
  for (LaunchGroup& group : groups) std::erase_if(group.checked.findings, is_about_coverage);
  for (const Gap& gap : gaps_) {
    Findings& findings = groups[gap.group].checked.findings;
    const auto is_alike = [&](const Finding& each) {
      return each.kind == gap.finding.kind && each.array == gap.finding.array;
    };
    if (std::ranges::any_of(findings, is_alike)) continue;
    if (std::optional<Finding> finding = verdict_on(gap)) findings.push_back(std::move(*finding));
  }
  for (const Gap& gap : shown_) {
    CheckedLaunch& checked = groups[gap.group].checked;
    if (gap.allocation->written.total() == gap.bytes || !checked.plan.scene.capture) continue;
    for (CapturedArray& array : checked.plan.scene.capture->arrays) array.partial |= array.name == gap.finding.array;
    // The headline would speak of a gap that later launches fill.
    if (checked.run && gap.finding.severity != Severity::note) checked.run->report.headline = {};
  }
  for (LaunchGroup& group : groups) std::ranges::stable_sort(group.checked.findings, {}, &Finding::severity);
}

}  // namespace gridscope
