#include "app/cli/options.hpp"

#include <CLI/CLI.hpp>

#include <utility>

#include "app/base/error.hpp"
#include "app/base/limits.hpp"
#include "app/cli/document_options.hpp"
#include "app/scene/files/lessons.hpp"

namespace gridscope {
namespace {

void add_engine_option(CLI::App& app, EngineChoice& engine) {
  const std::map<std::string, EngineChoice> engines = {
      {"auto", EngineChoice::automatic}, {"gpu", EngineChoice::gpu}, {"cpu", EngineChoice::cpu}};
  app.add_option_function<std::string>(
         "--engine", [&engine, engines](const std::string& name) { engine = engines.at(name); },
         "Where the kernel runs. Default: auto, the GPU if there is one")
      ->check(CLI::IsMember(engines).description(""))
      ->type_name("auto|gpu|cpu");
}

void add_program_options(CLI::App& app, Options& options) {
  ProgramOptions& program = options.program;
  app.add_option("FILE", program.files, "Its source files. What follows -- is for the program")
      ->required()
      ->type_name("");
  app.add_option("-I", program.include_folders, "A folder of headers")->allow_extra_args(false)->type_name("FOLDER");
  app.add_option("-D", program.definitions, "Define a macro")->allow_extra_args(false)->type_name("NAME[=VALUE]");
  add_engine_option(app, options.engine);
  app.add_option("--report", program.report, "Write the counts and findings as JSON")->type_name("FILE");
  app.add_option("--scenes", program.scenes, "Save each launch as a scene")->type_name("FOLDER");
  app.add_flag("--strict", options.strict, "Exit with 1 on a warning too");
  app.add_option("--max-steps", program.max_steps, "Stop a thread after this many steps")
      ->check(CLI::Range(Count{1}, max_threads).description(""))
      ->type_name("N");
  app.add_option("--time-limit", program.seconds, "Stop the program after this long")
      ->check(CLI::Range(0.001, 1e6).description(""))
      ->type_name("SECONDS");
  app.footer("The host code runs natively, with your own rights.");
}

void open_scenes(std::vector<std::string> names, const DocumentOptions& typed, Options& options) {
  std::error_code unknown;
  // A lesson's name stays a lesson's, whatever folders there are.
  if (options.command == Command::window && !names.empty() && std::filesystem::is_directory(names.front(), unknown) &&
      std::ranges::count(lesson_names, names.front()) == 0 && names.front() != lecture_name) {
    options.folder = std::exchange(names, {}).front();
  }
  options.chose_scene = !names.empty() || typed.any();
  if (names.empty()) names.emplace_back();
  for (const std::string& name : names) {
    Document document = typed.apply_to(name);
    options.documents.push_back({name.empty() ? document.scene.lesson : name, std::move(document)});
  }
}

}  // namespace

std::optional<Options> parse_options(std::vector<std::string> arguments, std::ostream& out) {
  Options options;
  DocumentOptions typed;
  std::vector<std::string> names;
  const auto add_scene = [&](CLI::App& app, int most) -> CLI::App& {
    app.add_option("SCENE", names,
                   "A lesson, a .cu file, a .toml scene, or an exported .png or .svg. Without one, the kernel follows "
                   "the sizes")
        ->expected(1, most)
        ->allow_extra_args(most > 1)
        ->type_name("");
    typed.add_launch_options(app);
    add_engine_option(app, options.engine);
    return app;
  };
  CLI::App app("Shows how CUDA threads map onto data. Without a command, opens the window.", "gridscope");
  app.set_version_flag("--version", "gridscope " GRIDSCOPE_VERSION, "Print the version and exit");
  app.footer("Exit status: 0 no error finding; 1 an error finding; 2 could not run.");
  app.require_subcommand(0, 1);
  const auto add_command = [&](const char* name, Command command, const char* help) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&options, command] { options.command = command; });
  };
  CLI::App& check =
      add_scene(add_command("check", Command::check, "Run the launch, and print its counts and findings"), 1);
  check.add_flag("--json", options.json, "Print JSON");
  check.add_flag("--strict", options.strict, "Exit with 1 on a warning too");
  add_scene(add_command("trace", Command::trace, "Print CSV, a row for each thread"), 1);
  CLI::App& figure = add_scene(add_command("export", Command::export_figure, "Write a figure of each scene"), 100'000);
  figure.add_option("-o,--output", options.output, "A .png, .svg, .pdf or .tex file. A % stands for the scene's name")
      ->required()
      ->type_name("FILE");
  figure.add_flag("--caption", options.caption, "Print the caption and the alt text");
  typed.add_picture_options(figure);
  add_command("lessons", Command::lessons, "List the lessons")
      .add_option("FOLDER", options.folder, "A folder of scenes of your own, to list in their place")
      ->type_name("");
  add_program_options(add_command("run", Command::run, "Build and run a whole program, and check each launch"),
                      options);
  add_command("doctor", Command::doctor, "Say what this computer has, and what to do about what it lacks");
  typed.add_picture_options(add_scene(app, 1));
  if (const auto dashes = std::ranges::find(arguments, "--"); dashes != arguments.end() && arguments.front() == "run") {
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
  if (options.command != Command::run && options.command != Command::doctor)
    open_scenes(std::move(names), typed, options);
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
