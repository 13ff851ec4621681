#include <fmt/ranges.h>

#include "app/base/words.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/progress_line.hpp"
#include "app/export/carried_scene.hpp"
#include "app/host/build/own_files.hpp"
#include "app/launch/assumptions.hpp"
#include "app/launch/exercise/reference_plan.hpp"
#include "app/marking/feedback.hpp"
#include "app/marking/new_exercise.hpp"
#include "app/pipeline/handout.hpp"
#include "app/platform/files.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;

bool names_file(const std::string& name) { return name.find_first_of("./") != std::string::npos; }

/// A source file or a plain scene becomes an exercise that sets no launch.
Scene open_exercise(const Options& options, Compiler& compiler) {
  const std::string& name = options.grade.exercise;
  if (!names_file(name) && !is_built_in(lower_case(name)))
    throw Error("There is no exercise called '{}'. 'gridscope exercises' lists them.", name);
  Scene scene = (names_file(name) ? open_document(name) : load_document(name)).scene;
  if (is_source_file(name)) scene.source = with_own_headers({{{fs::absolute(name), scene.source}}});
  if (!options.grade.kernel.empty() && scene.exercise)
    throw Error("--kernel: {} has chosen its reference already.", name);
  if (!options.grade.kernel.empty()) scene.kernel = options.grade.kernel;
  if (!scene.exercise) {
    Exercise exercise = exercise_from(scene, compiler);
    exercise.launched_by = LaunchedBy::either;
    if (is_source_file(name)) exercise.reference.title = reference_program(exercise, compiler)->name;
    scene = first_attempt(std::move(exercise));
  }
  if (options.program.max_steps != default_max_steps)
    edit_exercise(scene, [&](Exercise& exercise) { exercise.reference.max_steps = options.program.max_steps; });
  return scene;
}

/// The lecturer must be able to see what gridscope has made of the reference.
void write_trials(AnswerKey& key, Compiler& compiler, std::ostream& out) {
  const Exercise& exercise = *key.exercise();
  const Plan plan = plan_reference(exercise, exercise.reference.data, compiler);
  std::vector<std::string> sizes;
  for (const MarkedSize& size : key.sizes_for(plan.launch->block.size))
    sizes.push_back(product_text(size.data.size, size.data.rank));
  std::vector<std::string> arguments;
  for (const Assumption& each : assumptions_of(plan)) {
    if (each.kind == Assumption::Kind::scalar || each.kind == Assumption::Kind::size)
      arguments.push_back(each.phrase());
  }
  out << fmt::format("Sizes: {}\nArguments at {}: {}\n\n", fmt::join(sizes, "; "), size_text(plan.launch->data),
                     fmt::join(arguments, "; "));
}

void write_marks(const std::vector<MarkedSubmission>& marked, std::ostream& out) {
  for (const MarkedSubmission& each : marked) {
    out << fmt::format("{}  {}\n      {}\n", each.mark.passed ? "pass" : "FAIL",
                       on_one_line(each.submission.file.string()), on_one_line(each.mark.reason));
  }
  if (marked.size() == 1) return;
  const auto passed = std::ranges::count_if(marked, [](const MarkedSubmission& each) { return each.mark.passed; });
  out << fmt::format("\n{} of {} passed.\n", grouped(passed), counted(std::ssize(marked), "submission"));
  for (const MistakeGroup& group : like_mistakes(marked)) {
    const MarkedSubmission& first = marked[group.front()];
    out << fmt::format("{:>5}  {}, as in {}\n", group.size(), on_one_line(first.mark.mistake),
                       on_one_line(first.submission.name));
  }
}

void write_feedback(const Exercise& exercise, const std::vector<MarkedSubmission>& marked, const fs::path& folder) {
  const std::vector<std::string> folders = feedback_folders(marked);
  for (std::size_t i = 0; i < marked.size(); ++i) {
    fs::create_directories(folder / folders[i]);
    write_file(folder / folders[i] / "feedback.html", student_page(exercise, marked[i]));
    write_file(folder / folders[i] / "results.json", gradescope_results({&marked[i], 1}));
  }
  write_file(folder / "index.html", lecturer_page(exercise, marked));
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code unknown;
  return fs::equivalent(a, b, unknown);
}

/// What an earlier run wrote among the submissions is none of them, and no source is written over.
void set_outputs_apart(const GradeOptions& grade, std::vector<Submission>& submissions) {
  for (const std::string& output : {grade.csv, grade.gradescope, grade.feedback}) {
    if (output.empty()) continue;
    if (is_source_file(output) || is_same_file(output, grade.exercise))
      throw Error("The marks would be written over {}. Choose another name.", output);
    if (const fs::path parent = fs::absolute(output).parent_path();
        output != grade.feedback && !fs::is_directory(parent))
      throw Error("Cannot write {}: there is no folder {}.", output, parent.string());
    std::erase_if(submissions, [&](const Submission& each) {
      const bool is_feedback =
          is_same_file(each.file.parent_path().parent_path(), output) && each.file.filename() == "feedback.html";
      return !each.problem.empty() &&
             (is_same_file(each.file, output) || is_feedback ||
              (is_same_file(each.file.parent_path(), output) && each.file.filename() == "index.html"));
    });
  }
}

}  // namespace

int grade_command(const Options& options, std::ostream& out) {
  const GradeOptions& grade = options.grade;
  ProgramCache programs;
  AnswerKey key(open_exercise(options, programs).exercise, programs);
  const bool holds_solution = names_file(grade.exercise) && key.exercise()->compiled.empty();
  std::vector<Submission> submissions = submissions_in(grade.submissions, holds_solution ? grade.exercise : "");
  set_outputs_apart(grade, submissions);
  Progress progress;
  GradingOptions grading{.with_pictures = !grade.feedback.empty(), .progress = &progress};
  if (options.program.seconds) grading.time_limit = std::chrono::duration<double>(*options.program.seconds);
  const std::vector<MarkedSubmission> marked = [&] {
    const ProgressLine line(progress);
    return mark_all(key, submissions, programs, grading);
  }();
  if (!options.json) write_trials(key, programs, out);
  options.json ? write_json_report(marked, out) : write_marks(marked, out);
  if (!grade.csv.empty()) write_file(grade.csv, marks_as_csv(marked));
  if (!grade.gradescope.empty()) write_file(grade.gradescope, gradescope_results(marked));
  if (!grade.feedback.empty()) write_feedback(*key.exercise(), marked, grade.feedback);
  return std::ranges::all_of(marked, [](const MarkedSubmission& each) { return each.mark.passed; }) ? exit_ok
                                                                                                    : exit_finding;
}

int handout_command(const Options& options) {
  if (ending_of(options.output) != ".toml" && !is_source_file(options.output))
    throw Error("'{}' must end in .toml for the exercise, or in .cu for only its starter.", options.output);
  if (is_same_file(options.output, options.grade.exercise))
    throw Error("The handout would be written over {}, which has the solution. Choose another name.", options.output);
  ProgramCache programs;
  const Scene scene = open_exercise(options, programs);
  const Document handout = handout_of(scene, programs);
  // An exercise that cannot be marked is not handed out.
  const AnswerKey key(handout.scene.exercise, programs);
  write_file(options.output, is_source_file(options.output) ? scene.exercise->starter : scene_text(handout));
  return exit_ok;
}

}  // namespace gridscope
