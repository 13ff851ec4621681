#include "app/cli/options.hpp"

#include <CLI/CLI.hpp>

#include <utility>

#include "app/base/error.hpp"
#include "app/cli/document_options.hpp"
#include "app/scene/lessons.hpp"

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
  typed.add_picture_options(add_scene(app, 1));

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
