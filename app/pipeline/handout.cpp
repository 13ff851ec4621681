#include "app/pipeline/handout.hpp"

#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/launch/arguments.hpp"
#include "app/launch/exercise/reference_plan.hpp"

namespace gridscope {
namespace {

/// Some guesses go by the kernel's source, so they are written down before that goes.
void state_guesses(Exercise& exercise, Compiler& compiler, const std::stop_token& stop) {
  Scene& reference = exercise.reference;
  const Plan plan = plan_reference(exercise, lopsided_data(reference.data.rank), compiler, stop);
  for (const Parameter& each : plan.refusal ? std::vector<Parameter>() : plan.program->parameters) {
    if (plan.program->summed_into.contains(each.name)) reference.fills.try_emplace(each.name, "zero");
    if (!each.element && each.type.is_integer() && !reference.scalars.contains(each.name))
      reference.guesses.scalars.try_emplace(each.name,
                                            size_expression(argument_value(*plan.launch, each), plan.scene.data));
  }
  for (const Array& array : plan.launch->arrays) {
    if (array.users && array.space == record::Space::constant && array.initial.empty() &&
        array.fill.pattern == record::Pattern::zero)
      reference.fills.try_emplace(array.name, "zero");
  }
}

void seal(Scene& attempt, Compiler& compiler, const std::stop_token& stop) {
  if (!attempt.exercise || !attempt.exercise->compiled.empty()) return;
  edit_exercise(attempt, [&](Exercise& exercise) {
    state_guesses(exercise, compiler, stop);
    Scene& reference = exercise.reference;
    const Plan plan = plan_reference(exercise, reference.data, compiler, stop);
    exercise.compiled = Nvrtc().compile(plan.program->input, stop).ptx;
    reference.kernel = plan.program->symbol;
    reference.block = plan.scene.block;
    reference.open_block = false;
    reference.guarded = true;
    reference.source = reference.lesson = reference.guard = "";
    reference.guesses.doubts = reference.guesses.remarks = {};
  });
}

}  // namespace

Document without_solutions(Document document, Compiler& compiler, const std::stop_token& stop) {
  const auto seal_slide = [&](Slide& slide) {
    seal(slide.scene, compiler, stop);
    if (slide.pinned) seal(*slide.pinned, compiler, stop);
  };
  seal_slide(document);
  std::ranges::for_each(document.lecture, seal_slide);
  for (Experiment& experiment : document.guide.experiments) seal_slide(experiment.slide);
  return document;
}

Document handout_of(const Scene& attempt, Compiler& compiler, const std::stop_token& stop) {
  return without_solutions({{first_attempt(*attempt.exercise), {.kind = ViewKind::results}}}, compiler, stop);
}

}  // namespace gridscope
