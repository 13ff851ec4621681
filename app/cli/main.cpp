#include <iostream>

#include "app/cli/commands.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process/process.hpp"
#include "app/platform/system.hpp"

namespace gridscope {
namespace {

int dispatch(const std::vector<std::string>& arguments) {
  const std::optional<Options> options = parse_options(arguments, std::cout);
  if (!options) return exit_ok;
  switch (options->command) {
    case Command::check: return check_command(*options, std::cout);
    case Command::trace: return trace_command(*options, std::cout);
    case Command::export_figure: return export_command(*options, std::cout);
    case Command::cell: return cell_command(*options, std::cout);
    case Command::site: return site_command(*options, std::cout);
    case Command::menu: return menu_command(*options, std::cout);
    case Command::lessons: return lessons_command(*options, std::cout);
    case Command::run: return run_command(*options);
    case Command::doctor: return doctor_command(std::cout);
    case Command::install_compiler: return install_compiler_command(std::cout);
    case Command::exercises: return exercises_command(std::cout);
    case Command::grade: return grade_command(*options, std::cout);
    case Command::handout: return handout_command(*options);
    case Command::window: break;
  }
  if (!has_display()) throw Error("There is no display to open the window on. 'gridscope check' needs none.");
  // Asking for a GPU that is not there is an error of the command, not something to show in a window.
  if (options->engine == EngineChoice::gpu) Runner{options->engine};
  become(helper_path("gridscope-window"), arguments);
}

}  // namespace
}  // namespace gridscope

int main(int argc, char** argv) {
  return gridscope::exit_status_of([&] {
    const int status = gridscope::dispatch({argv + 1, argv + argc});
    if (!std::cout.flush()) throw gridscope::Error("The output could not be written in full.");
    return status;
  });
}
