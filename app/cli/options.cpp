#include "app/cli/options.hpp"

#include <CLI/CLI.hpp>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/scene/lessons.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

/// For data of one, two and three axes.
constexpr std::array<Shape, axes> usual_blocks = {{{{256}, 1}, {{16, 16}, 2}, {{4, 4, 4}, 3}}};

/// The options that describe a scene, as typed.
struct SceneOptions {
  std::optional<std::string> scene, n, block, grid, shared, kernel, max_steps;
  std::vector<std::string> scalars, arrays, fills, index;
  bool no_guard = false;
};

void add_scene_options(CLI::App& app, SceneOptions& typed, EngineChoice& engine) {
  const auto add = [&](const char* name, auto& value, const char* form, const char* help) {
    return app.add_option(name, value, help)->type_name(form)->allow_extra_args(false);
  };
  add("SCENE", typed.scene, "", "A lesson's name. Without one, the kernel follows the sizes");
  add("--n", typed.n, "SIZES", "The data's size, x first: 1000, 150,100 or 8,6,4");
  add("--block", typed.block, "SIZES", "The block's dimensions: 256 or 16,16");
  add("--grid", typed.grid, "SIZES", "Numbers or C++ expressions, such as 'ceil(n/256.0)'. Default: round up");
  app.add_flag("--no-guard", typed.no_guard, "Take out the kernel's boundary check");
  const std::map<std::string, EngineChoice> engines = {
      {"auto", EngineChoice::automatic}, {"gpu", EngineChoice::gpu}, {"cpu", EngineChoice::cpu}};
  app.add_option_function<std::string>(
         "--engine", [&engine, engines](const std::string& name) { engine = engines.at(name); },
         "Where the kernel runs. Default: auto, the GPU if there is one")
      ->check(CLI::IsMember(engines).description(""))
      ->type_name("auto|gpu|cpu");
  app.add_option("--view", "What to show")->check(CLI::IsMember({"mapping"}).description(""))->type_name("mapping");
  add("--set", typed.scalars, "NAME=VALUE", "A scalar argument");
  add("--array", typed.arrays, "NAME=SIZES", "An array's size in elements");
  add("--fill", typed.fills, "NAME=HOW", "An array's contents: zero, iota or random:LO:HI");
  add("--index", typed.index, "NAMES", "The variables that are a thread's place in the data, x first")->delimiter(',');
  add("--shared", typed.shared, "BYTES", "Dynamic shared memory");
  add("--kernel", typed.kernel, "NAME", "Which kernel of the source");
  add("--max-steps", typed.max_steps, "N", "How often a thread may go round loops");
}

/// `parse(text)`, with the option's name ahead of any complaint.
template <class Parse>
auto parsed(std::string_view option, const std::optional<std::string>& text, Parse parse)
    -> std::optional<decltype(parse(""))> {
  try {
    return text ? std::optional(parse(*text)) : std::nullopt;
  } catch (const Error& error) {
    throw Error("{}: {}", option, error.what());
  }
}

void assign_by_name(std::string_view option, const std::vector<std::string>& pairs,
                    std::map<std::string, std::string>& to) {
  for (const std::string_view pair : pairs) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos) throw Error("{}: '{}' needs the form NAME=VALUE.", option, pair);
    to[std::string(trimmed(pair.substr(0, equals)))] = trimmed(pair.substr(equals + 1));
  }
}

Scene scene_from(const SceneOptions& typed) {
  const std::optional<Shape> data = parsed("--n", typed.n, parse_shape);
  const std::optional<Shape> block = parsed("--block", typed.block, parse_shape);
  const std::optional<GridChoice> grid = parsed("--grid", typed.grid, parse_grid);
  Scene scene = load_lesson(
      typed.scene ? *typed.scene : lesson_for(data ? data->rank : 1, block ? block->rank : 1, grid ? grid->rank : 1));
  // A lesson's own grid goes with its own sizes.
  if (data || block) scene.grid = {.rank = data.value_or(scene.data).rank};
  if (!typed.scene && (data || grid)) scene.block = usual_blocks[data.value_or(scene.data).rank - 1];
  scene.data = data.value_or(scene.data);
  scene.block = block.value_or(scene.block);
  scene.grid = grid.value_or(scene.grid);
  scene.guarded = !typed.no_guard;
  scene.kernel = typed.kernel.value_or(scene.kernel);
  scene.shared_bytes = parsed("--shared", typed.shared, parse_count).value_or(scene.shared_bytes);
  scene.max_steps = parsed("--max-steps", typed.max_steps, parse_count).value_or(scene.max_steps);
  for (const std::string& name : typed.index) scene.index.emplace_back(trimmed(name));
  assign_by_name("--set", typed.scalars, scene.scalars);
  assign_by_name("--array", typed.arrays, scene.array_sizes);
  assign_by_name("--fill", typed.fills, scene.fills);
  return scene;
}

}  // namespace

std::optional<Options> parse_options(std::vector<std::string> arguments, std::ostream& out) {
  Options options;
  SceneOptions typed;
  CLI::App app("Shows how CUDA threads map onto data. Without a command, opens the window.", "gridscope");
  app.set_version_flag("--version", "gridscope " GRIDSCOPE_VERSION, "Print the version and exit");
  app.footer("Exit status: 0 no error finding; 1 an error finding; 2 could not run.");
  app.require_subcommand(0, 1);
  add_scene_options(app, typed, options.engine);
  const auto add_command = [&](const char* name, Command command, const char* help) {
    return app.add_subcommand(name, help)->callback([&options, command] { options.command = command; });
  };
  CLI::App& check = *add_command("check", Command::check, "Run the launch, and print its counts and findings");
  add_scene_options(check, typed, options.engine);
  check.add_flag("--json", options.json, "Print JSON");
  check.add_flag("--strict", options.strict, "Exit with 1 on a warning too");
  add_scene_options(*add_command("trace", Command::trace, "Print CSV, a row for each thread"), typed, options.engine);
  add_command("lessons", Command::lessons, "List the lessons");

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
  options.scene = scene_from(typed);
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
