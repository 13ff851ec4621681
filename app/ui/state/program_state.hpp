#pragma once

#include "app/ui/state/program_session.hpp"

namespace gridscope::ui {

/// The origin says whose launch the scene is.
enum class LaunchOrigin : std::uint8_t {
  assumed,
  /// The scene has a program's data, but not from the run that the window knows.
  earlier_run,
  program,
  /// These three are a launch of the program that the user has changed.
  other_code,
  other_sizes,
  other_arguments
};

/// This state applies to a source that is a whole program.
struct ProgramState {
  bool can_run = false;
  std::string arguments;
  /// This is one line, in which `\n` stands for a line break.
  std::string input;
  /// The last run that ended launched nothing, and may do better with arguments or input.
  bool may_want_input = false;

  /// The file has just been read, and it is not yet known whether it will run.
  bool starting = false;
  std::optional<std::string> why_not_confinable;
  bool lacks_toolchain = false;
  /// This is empty until the program starts.
  std::optional<ProgramSession::State> session;
  Rights rights = Rights::confined;
  /// The user has stopped the run. Any other run that is stopped has reached a limit.
  bool stopped_by_user = false;
  std::filesystem::path main_file;

  LaunchOrigin origin = LaunchOrigin::assumed;
  /// The scene is this launch of the run, or a change of it.
  std::optional<std::size_t> launch;
  /// The editor has other code than the program was built from.
  bool source_is_edited = false;
  /// This launch is about to become the scene.
  std::optional<std::size_t> coming_launch;
  /// This says why the last launch that was chosen cannot become a scene.
  std::string launch_failure;
  /// The picture is about to give way to one of the new run, and its findings may no longer hold.
  bool picture_is_stale = false;

  bool running() const { return session && !session->run; }
  bool busy() const { return starting || running() || coming_launch; }
  /// Returns null until a run has ended.
  const ProgramRun* run() const { return session ? session->run.get() : nullptr; }
};

}  // namespace gridscope::ui
