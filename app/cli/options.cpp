#include "app/cli/options.hpp"

#include <CLI/CLI.hpp>

#include <utility>

#include "app/base/error.hpp"
#include "app/base/limits.hpp"
#include "app/base/words.hpp"
#include "app/cli/document_options.hpp"
#include "app/cli/help.hpp"
#include "app/host/build/own_files.hpp"
#include "app/scene/files/lessons.hpp"

namespace gridscope {
namespace {

void add_engine_option(CLI::App& app, EngineChoice& engine) {
  const std::map<std::string, EngineChoice> engines = {
      {"auto", EngineChoice::automatic}, {"gpu", EngineChoice::gpu}, {"cpu", EngineChoice::cpu}};
  app.add_option_function<std::string>(
         "--engine", [&engine, engines](const std::string& name) { engine = engines.at(name); },
         "Choose where the kernel runs. The default, auto, uses the GPU if there is one.")
      ->check(CLI::IsMember(engines).description(""))
      ->type_name("auto|gpu|cpu");
}

void add_animation_option(CLI::App& app, Animation& animation) {
  const std::vector<std::string> names(animation_names.begin() + 1, animation_names.end());
  const auto choose = [&animation](const std::string& name) {
    animation = static_cast<Animation>(std::ranges::find(animation_names, name) - animation_names.begin());
  };
  app.add_option_function<std::string>(
         "--animate", choose, "Choose the frames of a GIF, the pages of a PDF, or what the numbered files show.")
      ->check(CLI::IsMember(names).description(""))
      ->type_name("build-up|sweep|steps|phases");
}

void add_build_options(CLI::App& app, ProgramOptions& program) {
  app.add_option("-I", program.include_folders, "Look for headers in this folder too.")
      ->allow_extra_args(false)
      ->type_name("FOLDER");
  app.add_option("-D", program.definitions, "Define a macro.")->allow_extra_args(false)->type_name("NAME[=VALUE]");
  for (const char* option : {"--extended-lambda", "--expt-relaxed-constexpr"})
    app.add_flag_callback(
        option, [&program, option] { program.language_options.emplace_back(option); }, "Pass this option to nvcc.");
  app.add_option("--time-limit", program.seconds, "Stop the program after this many seconds.")
      ->check(CLI::Range(0.001, 1e6).description(""))
      ->type_name("SECONDS");
}

void add_program_options(CLI::App& app, Options& options) {
  ProgramOptions& program = options.program;
  app.add_option("FILE", program.files, "The source files of the program. The ARGUMENTS after -- go to the program.")
      ->required()
      ->group("Arguments");
  add_build_options(app, program);
  add_engine_option(app, options.engine);
  app.add_option("--report", program.report, "Write the counts and findings to this file, as JSON.")->type_name("FILE");
  app.add_option("--scenes", program.scenes, "Save each launch as a scene in this folder.")->type_name("FOLDER");
  app.add_flag("--strict", options.strict, "Exit with status 1 for a warning too.");
  app.add_option("--max-steps", program.max_steps, "Stop a thread after this many turns of loops.")
      ->check(CLI::Range(Count{1}, max_threads).description(""))
      ->type_name("N");
  app.footer("The host code runs with your own rights. It can read, change and delete your files.");
}

void add_check_options(CLI::App& check, Options& options, DocumentOptions& typed) {
  check.add_flag("--json", options.json, "Print the report as JSON.");
  check.add_flag("--strict", options.strict, "Exit with status 1 for a warning too.");
  check
      .add_option("--save", options.saved_arrays,
                  "Write an array to a .png, .csv or .npy file, as it is after the launch.")
      ->allow_extra_args(false)
      ->type_name("NAME=PATH");
  check.option_defaults()->group("Options for a file with a main");
  typed.add_no_run_option(check);
  add_build_options(check, options.program);
  check.add_option("--input", options.program.input, "Give the program this file as its input.")->type_name("FILE");
  check.footer("A file's main runs confined: it can change none of your files. The ARGUMENTS after -- go to it.");
}

void add_exercise_argument(CLI::App& app, GradeOptions& grade) {
  app.add_option(
         "EXERCISE", grade.exercise,
         "A name that 'gridscope exercises' lists, an exercise's .toml file, or a .cu file with the right kernel.")
      ->required()
      ->group("Arguments");
  app.add_option("--kernel", grade.kernel, "Choose the reference, if the .cu file has several kernels.")
      ->type_name("NAME");
}

void add_grade_options(CLI::App& app, Options& options) {
  GradeOptions& grade = options.grade;
  add_exercise_argument(app, grade);
  app.add_option("FILE", grade.submissions, "A submission, or a folder with a file or a folder for each student.")
      ->required()
      ->group("Arguments");
  app.add_flag("--json", options.json, "Print the marks as JSON.");
  app.add_option("--csv", grade.csv, "Write a table with a row for each submission.")->type_name("FILE");
  app.add_option("--gradescope", grade.gradescope, "Write Gradescope's results.json, with a test for each submission.")
      ->type_name("FILE");
  app.add_option("--feedback", grade.feedback,
                 "Write a page and a results.json for each student, and index.html with like mistakes grouped.")
      ->type_name("FOLDER");
  app.add_option("--time-limit", options.program.seconds,
                 "Stop a submission after this many seconds. The default is 20.")
      ->check(CLI::Range(0.001, 1e6).description(""))
      ->type_name("SECONDS");
  app.add_option("--max-steps", options.program.max_steps, "Stop a thread after this many turns of loops.")
      ->check(CLI::Range(Count{1}, max_threads).description(""))
      ->type_name("N");
  app.footer(
      "No host code of a submission runs. The exit status is 0 if all pass, 1 if one does not, and 2 if the "
      "exercise itself cannot be run.");
}

void add_handout_options(CLI::App& app, Options& options) {
  add_exercise_argument(app, options.grade);
  app.add_option("-o,--output", options.output,
                 "Write the exercise to this .toml file, or only its starter to a .cu file.")
      ->required()
      ->type_name("FILE");
}

void add_export_options(CLI::App& figure, Options& options, DocumentOptions& typed) {
  figure
      .add_option("-o,--output", options.output,
                  "Write a figure to this .png, .svg, .pdf, .tex or .gif file, or a live page to this .html file. A % "
                  "in the name stands for the name of the scene. "
                  "With %02d in the name, each step or frame gets a numbered file.")
      ->required()
      ->type_name("FILE");
  add_animation_option(figure, options.animation);
  figure.add_flag("--caption", options.caption, "Print a caption, and a description for screen readers.");
  typed.add_picture_options(figure);
}

void add_cell_options(CLI::App& cell, Options& options, DocumentOptions& typed) {
  cell.add_option("-o,--output", options.output, "Write the picture to this file, as HTML for a notebook.")
      ->required()
      ->type_name("FILE");
  add_check_options(cell, options, typed);
  typed.add_picture_options(cell);
  cell.footer(
      "%%gridscope runs this command. A file's main runs with your own rights. The ARGUMENTS after -- go to it.");
}

/// The commands that are added afterwards inherit the form of the help.
void describe_program(CLI::App& app) {
  app.formatter_fn([](const CLI::App* command, const std::string&, CLI::AppFormatMode) { return help_text(*command); });
  app.option_defaults()->group("Options");
  app.set_help_flag("-h,--help", "Print this help.");
  app.set_version_flag("--version", "gridscope " GRIDSCOPE_VERSION, "Print the version.");
  app.usage("gridscope [COMMAND] [SCENE] [OPTIONS]");
  app.footer(
      "Each command has its own help, such as 'gridscope check --help'. The exit status is 0 if gridscope found no "
      "error, 1 if it found one, and 2 if it could not run.");
  app.require_subcommand(0, 1);
}

CLI::App& add_command(CLI::App& app, Options& options, const char* name, Command command, const char* usage,
                      const char* help) {
  CLI::App& added = *app.add_subcommand(name, help)->usage(fmt::format("gridscope {}{}", name, usage))->footer("");
  added.get_help_ptr()->group("Options");
  return *added.callback([&options, command] { options.command = command; });
}

void add_commands_without_scene(CLI::App& app, Options& options) {
  add_command(app, options, "lessons", Command::lessons, " [FOLDER]", "List the lessons.")
      .add_option("FOLDER", options.folder, "List the scenes in this folder instead.")
      ->group("Arguments");
  add_program_options(add_command(app, options, "run", Command::run, " FILE... [OPTIONS] [-- ARGUMENTS]",
                                  "Build and run a whole program, and check each launch."),
                      options);
  add_command(app, options, "exercises", Command::exercises, "", "List the exercises.");
  add_grade_options(add_command(app, options, "grade", Command::grade, " EXERCISE FILE... [OPTIONS]",
                                "Mark submissions against an exercise."),
                    options);
  add_handout_options(add_command(app, options, "handout", Command::handout, " EXERCISE -o FILE",
                                  "Write an exercise for students, without its solution."),
                      options);
  add_command(app, options, "doctor", Command::doctor, "",
              "Check what works on this computer, and say how to get the rest working.");
  add_command(app, options, "install-compiler", Command::install_compiler, "",
              "Download nvcc and GCC from conda-forge into your cache, to build whole programs.");
  CLI::App& site = add_command(app, options, "site", Command::site, " [FOLDER] -o FOLDER",
                               "Write all lessons as live pages, with an index.");
  site.add_option("FOLDER", options.folder, "Take the scenes in this folder instead.")->group("Arguments");
  site.add_option("-o,--output", options.output, "Write the site into this folder.")->required()->type_name("FOLDER");
  add_command(app, options, "menu", Command::menu, " [--remove]", "Add gridscope to your desktop's menu.")
      .add_flag("--remove", options.removes, "Take it out of the menu again.");
}

/// Says whether what follows `--` goes to a program. Otherwise it is the scene, whose name may start with a dash.
bool takes_arguments(std::span<const std::string> before) {
  const auto is_source = [](const std::string& word) { return is_source_file(word); };
  return !before.empty() && (before.front() == "run" ||
                             (is_any_of(before.front(), {"check", "cell"}) && std::ranges::any_of(before, is_source)));
}

void open_scenes(std::vector<std::string> names, const DocumentOptions& typed, Options& options) {
  std::error_code unknown;
  // A lesson's name means the lesson, even if a folder has the same name.
  if (options.command == Command::window && !names.empty() && std::filesystem::is_directory(names.front(), unknown) &&
      !is_built_in(names.front())) {
    options.folder = std::exchange(names, {}).front();
  }
  options.chose_scene = !names.empty() || typed.any();
  options.runs_main = !names.empty() && is_source_file(names.front()) && !typed.sets_launch();
  if (names.empty()) names.emplace_back();
  for (const std::string& name : names) {
    Document document = typed.apply_to(name);
    if (is_source_file(name)) {
      Sources sources = settings_of(options.program);
      sources.files = {{std::filesystem::absolute(name), document.scene.source}};
      document.scene.source = with_own_headers(sources);
    }
    options.documents.push_back({name.empty() ? document.scene.lesson : name, std::move(document)});
  }
}

}  // namespace

Sources settings_of(const ProgramOptions& options) {
  Sources sources{.definitions = options.definitions, .language_options = options.language_options};
  for (const std::string& folder : options.include_folders) {
    if (!std::filesystem::is_directory(folder)) throw Error("-I needs a folder, and {} is none.", folder);
    sources.include_folders.push_back(std::filesystem::canonical(folder));
  }
  return sources;
}

std::optional<Options> parse_options(std::vector<std::string> arguments, std::ostream& out) {
  Options options;
  DocumentOptions typed;
  std::vector<std::string> names;
  const auto add_scene = [&](CLI::App& app, int most) -> CLI::App& {
    app.add_option("SCENE", names,
                   "A lesson, a .cu file, a .toml scene, or a .png or .svg that gridscope wrote. With no scene, "
                   "gridscope picks a kernel that fits the sizes.")
        ->expected(1, most)
        ->allow_extra_args(most > 1)
        ->group("Arguments");
    add_engine_option(app, options.engine);
    typed.add_launch_options(app);
    return app;
  };
  CLI::App app("gridscope shows how CUDA threads map onto data. With no command, it opens the window.", "gridscope");
  describe_program(app);
  CLI::App& check = add_scene(add_command(app, options, "check", Command::check, " [SCENE] [OPTIONS] [-- ARGUMENTS]",
                                          "Run a launch or a file, and print the counts and findings."),
                              1);
  add_check_options(check, options, typed);
  add_scene(add_command(app, options, "trace", Command::trace, " [SCENE] [OPTIONS]",
                        "Run a launch, and print one row of CSV for each thread."),
            1);
  CLI::App& figure = add_scene(add_command(app, options, "export", Command::export_figure,
                                           " [SCENE...] [OPTIONS] -o FILE", "Write a figure of each scene to a file."),
                               100'000);
  add_export_options(figure, options, typed);
  add_cell_options(
      add_scene(add_command(app, options, "cell", Command::cell, " [SCENE] [OPTIONS] -o FILE [-- ARGUMENTS]",
                            "Check a notebook's cell, and write its live picture."),
                1),
      options, typed);
  add_commands_without_scene(app, options);
  typed.add_no_run_option(add_scene(app, 1));
  typed.add_picture_options(app);
  if (const auto dashes = std::ranges::find(arguments, "--");
      dashes != arguments.end() && takes_arguments({arguments.begin(), dashes})) {
    options.program.arguments.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }

  try {
    if (!arguments.empty() && arguments.front() == "help") arguments.front() = "--help";
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::Success& asked) {
    app.exit(asked, out, out);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Error("{}. Try 'gridscope --help'.", error.what());
  }
  if (options.command < Command::run) open_scenes(std::move(names), typed, options);
  return options;
}

int exit_status_of(const std::function<int()>& body) noexcept {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    std::fputs("gridscope: This computer has no memory left. Choose a smaller launch.\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gridscope: %s\n", error.what());
  }
  return exit_cannot_run;
}

}  // namespace gridscope
