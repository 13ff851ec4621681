#include "app/pipeline/live/bundle.hpp"

#include "app/analysis/hardware/occupancy.hpp"
#include "app/base/parallel.hpp"
#include "app/base/words.hpp"
#include "app/figure/views.hpp"
#include "app/pipeline/handout.hpp"
#include "app/pipeline/runner.hpp"
#include "app/pipeline/trials/fair_plan.hpp"
#include "app/pipeline/trials/other_sizes.hpp"
#include "app/scene/edit/edits.hpp"

namespace gridscope {
namespace {

/// Passes each request on to a real compiler, and puts the answer into the bundle.
class CollectingCompiler final : public Compiler {
 public:
  CollectingCompiler(Compiler& compiler, LiveBundle& bundle) : compiler_(compiler), bundle_(bundle) {}

  std::shared_ptr<const Program> compile(const std::string& source, const std::string& kernel,
                                         const std::stop_token& stop) override {
    CarriedProgram& carried = bundle_.programs[{source, kernel}];
    try {
      if (!carried.program) carried.program = compiler_.compile(source, kernel, stop);
      return carried.program;
    } catch (const Error& error) {
      carried.problem = error.what();
      throw;
    }
  }
  std::shared_ptr<const Program> load(const std::string& ptx, const std::string& kernel) override {
    return bundle_.programs[{ptx, kernel}].program = compiler_.load(ptx, kernel);
  }
  std::shared_ptr<const Syntax> parse(const std::string& source, const std::stop_token& stop) override {
    return bundle_.parsed[source] = compiler_.parse(source, stop);
  }
  Optimised optimise(const Program& program, int capability, const std::stop_token& stop) override {
    return compiler_.optimise(program, capability, stop);
  }

 private:
  Compiler& compiler_;
  LiveBundle& bundle_;
};

/// Returns the scene with each choice of the page's controls that may need another source compiled.
std::vector<Scene> variants_of(const Scene& scene) {
  std::vector<Scene> variants = {scene, scene, scene};
  // With other sizes, a program's own arguments and gridscope's guesses give way to expressions.
  variants[1].data.size.x += 1;
  variants[2].block.size.x = scene.block.size.x == 1 ? 2 : 1;
  for (const GridFormula formula : grid_formulas) variants.emplace_back(scene).grid = grid_by(formula, scene);
  for (std::size_t i = 0; i < 3 && !scene.guard.empty(); ++i)
    variants.emplace_back(variants[i]).guarded = !scene.guarded;
  return variants;
}

/// Returns the kernels that the page may launch.
std::set<const Program*> compile_for(const Scene& scene, Compiler& compiler, const std::stop_token& stop) {
  std::set<const Program*> kernels;
  for (const Scene& variant : variants_of(scene)) {
    try {
      const Plan plan = plan_launch(variant, compiler, stop);
      kernels.insert(plan.program.get());
      if (plan.refusal || plan.launch->threads() > most_page_threads || variant.data != scene.data ||
          variant.block != scene.block || variant.grid != scene.grid || (!plan.is_captured() && !scene.is_assumed()))
        continue;
      // The search for other sizes compiles the host code's formulas.
      LaunchRun run = Runner(EngineChoice::cpu).run(plan, {.stop = stop, .check_races = false});
      add_other_sizes(plan, run, compiler, stop);
    } catch (const Error&) {
      // The page meets the same error, and shows it.
      continue;
    }
  }
  return kernels;
}

void optimise_for_cards(const std::set<const Program*>& kernels, Compiler& compiler, LiveBundle& bundle,
                        const std::stop_token& stop) {
  std::vector<std::pair<const Program*, std::pair<const int, Optimised>*>> jobs;
  for (auto& [key, carried] : bundle.programs) {
    for (const CardChoice card : kernels.contains(carried.program.get()) ? bundle.cards : std::vector<CardChoice>()) {
      const auto [entry, is_new] = carried.optimised.try_emplace(model_card(card).capability);
      if (is_new) jobs.emplace_back(carried.program.get(), &*entry);
    }
  }
  in_parallel(std::ssize(jobs), 1, [&](int, Count job, Count) {
    auto& [capability, optimised] = *jobs[job].second;
    try {
      optimised = compiler.optimise(*jobs[job].first, capability, stop);
      optimised.ptx.clear();
    } catch (const Error&) {
      // Only the views of cards need this, and they then say that it is missing.
      optimised = {};
    }
  });
}

std::vector<Slide*> slides_of(Document& document) {
  std::vector<Slide*> slides = {&document};
  slides.reserve(1 + document.lecture.size() + document.guide.experiments.size());
  for (Slide& step : document.lecture) slides.push_back(&step);
  for (Experiment& experiment : document.guide.experiments) slides.push_back(&experiment.slide);
  return slides;
}

}  // namespace

Count own_data_of(const Scene& scene) {
  Count bytes = scene.capture ? scene.capture->bytes() : 0;
  for (const auto& [array, data] : scene.datasets) bytes += std::ssize(data.dataset->values);
  return bytes;
}

LiveBundle bundle_of(Document document, Compiler& compiler, const std::stop_token& stop) {
  LiveBundle bundle{without_solutions(std::move(document), compiler, stop)};
  CollectingCompiler collecting(compiler, bundle);
  std::vector<Scene> scenes;
  bool shows_cards = false;
  for (Slide* slide : slides_of(bundle.document)) {
    shows_cards = shows_cards || view_type(slide->view.kind).uses_card;
    for (Scene* scene : {&slide->scene, slide->pinned ? &*slide->pinned : nullptr}) {
      if (scene == nullptr) continue;
      if (const Count bytes = own_data_of(*scene); bytes > most_page_data)
        throw Error("This launch has {} of its own data, and a live page carries at most {}.", bytes_text(bytes),
                    bytes_text(most_page_data));
      if (scene->is_open() || scene->exercise) *scene = plan_fairly(*scene, compiler, stop).scene;
      if (std::ranges::count(scenes, *scene) == 0) scenes.push_back(*scene);
    }
  }
  if (const Plan own = plan_launch(bundle.document.scene, collecting, stop); !own.refusal)
    require_fit_for_page(*own.launch);
  std::set<const Program*> kernels;
  for (const Scene& scene : scenes) kernels.merge(compile_for(scene, collecting, stop));
  // Each card takes a run of the optimiser and the assembler for each kernel.
  for (std::size_t card = 1; card < (shows_cards ? card_names.size() : 2); ++card)
    bundle.cards.push_back(static_cast<CardChoice>(card));
  optimise_for_cards(kernels, compiler, bundle, stop);
  return bundle;
}

}  // namespace gridscope
