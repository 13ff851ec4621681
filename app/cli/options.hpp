#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "app/host/build/sources.hpp"
#include "app/scene/document.hpp"

namespace gridscope {

/// Scripts rely on these exit statuses.
inline constexpr int exit_ok = 0;
inline constexpr int exit_finding = 1;
inline constexpr int exit_cannot_run = 2;

/// The commands ahead of `run` take a scene.
enum class Command : std::uint8_t {
  window,
  check,
  trace,
  export_figure,
  cell,
  lessons,
  run,
  doctor,
  install_compiler,
  exercises,
  grade,
  handout,
  site,
  menu
};

struct NamedDocument {
  /// This is the document's file, or its lesson's name.
  std::filesystem::path path;
  Document document;
};

/// These are the options for a whole program, in `run`, `check` and `cell`.
struct ProgramOptions {
  std::vector<std::string> files;
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;
  std::vector<std::string> language_options;
  /// These arguments follow `--`, and go to the program.
  std::vector<std::string> arguments;
  /// `check` gives the program this file as its input.
  std::string input;
  std::string report;
  std::string scenes;
  Count max_steps = default_max_steps;
  std::optional<double> seconds;
};

/// These are the options of `grade` and `handout`.
struct GradeOptions {
  std::string exercise;
  std::string kernel;
  std::vector<std::filesystem::path> submissions;
  std::string csv;
  std::string gradescope;
  std::string feedback;
};

struct Options {
  Command command = Command::window;
  /// A command that takes no scene has no document. Only `export` can have several.
  std::vector<NamedDocument> documents;
  /// This says whether the arguments say anything about the scene.
  bool chose_scene = false;
  /// The scene is a source file, and no option keeps its `main` from running.
  bool runs_main = false;
  /// The scenes of this folder are listed, made into a site, or shown in the gallery.
  std::optional<std::filesystem::path> folder;
  EngineChoice engine = EngineChoice::automatic;
  bool json = false;
  bool strict = false;
  std::string output;
  Animation animation = Animation::none;
  bool caption = false;
  /// `menu` takes its entry away.
  bool removes = false;
  /// Each of these is NAME=PATH.
  std::vector<std::string> saved_arrays;
  ProgramOptions program;
  GradeOptions grade;

  const Scene& scene() const { return documents.front().document.scene; }
};

/// Returns the options' folders and definitions, with no file yet.
Sources settings_of(const ProgramOptions& options);

/// Reads the arguments after the program's name. Returns nothing if they asked for help or the version, which it then
/// wrote to `out`. Throws for a mistake.
std::optional<Options> parse_options(std::vector<std::string> arguments, std::ostream& out);

/// Runs `body`, and turns whatever it throws into a sentence on stderr and `exit_cannot_run`.
int exit_status_of(const std::function<int()>& body) noexcept;

}  // namespace gridscope
