#include "app/host/device/precedent.hpp"

#include "app/host/device/coverage.hpp"

namespace gridscope {

Precedent::Outline::Outline(const Launch& launch, const Binding& binding)
    : grid(launch.grid.size),
      block(launch.block.size),
      shared_bytes(launch.shared_bytes),
      shared_limit(launch.shared_limit),
      capture(binding.capture()) {
  capture.drop_contents();
  places.reserve(binding.placements().size());
  for (const Placement& each : binding.placements())
    places.emplace_back(each.region, Range{each.offset, each.offset + each.allocation->bytes});
}

Precedent::Precedent(Outline outline, Findings findings, std::vector<Effect> effects)
    : outline_(std::move(outline)), findings_(std::move(findings)), effects_(std::move(effects)) {
  for (Effect& effect : effects_) effect.contents = {};
}

std::optional<Precedent> Precedent::of(const CheckedLaunch& checked, const Binding& binding,
                                       const std::vector<Effect>& effects) {
  if (!checked.run || checked.plan.program->code.is_steered_by_data) return std::nullopt;
  const std::optional<RaceCheck>& check = checked.run->report.race_check;
  // Values decide whether a race does harm, and whether an unset value is masked out.
  const auto races = [](const ArrayRaces& array) { return array.conflict.has_value(); };
  if (!check || !check->complete || check->watched.met_unset || std::ranges::any_of(check->arrays, races))
    return std::nullopt;
  const auto is_harmless = [](const Finding& each) {
    return each.severity == Severity::note || is_about_coverage(each);
  };
  const auto has_threads = [](const record::Fault& fault) { return fault.threads > 0; };
  if (!std::ranges::all_of(checked.findings, is_harmless) ||
      std::ranges::any_of(checked.run->trace.summary->faults, has_threads))
    return std::nullopt;
  return Precedent({*checked.plan.launch, binding}, checked.findings, effects);
}

bool Precedent::covers(const Launch& launch, const Binding& binding) const {
  return outline_ == Outline(launch, binding);
}

}  // namespace gridscope
