// `gridscope` turns into this program when it is given no command. For `doctor`, this program describes OpenGL.

#include <iostream>

#include "app/cli/options.hpp"
#include "app/ui/gl/gl_window.hpp"
#include "app/ui/window.hpp"

int main(int argc, char** argv) {
  return gridscope::exit_status_of([&] {
    if (const auto options = gridscope::parse_options({argv + 1, argv + argc}, std::cout)) {
      if (options->command == gridscope::Command::doctor) {
        std::cout << gridscope::ui::describe_opengl();
        return gridscope::exit_ok;
      }
      const auto& [path, document] = options->documents.front();
      gridscope::ui::run_window({.document = document,
                                 .engine = options->engine,
                                 .origin = path,
                                 .resume = !options->chose_scene,
                                 .folder = options->folder,
                                 .run_main = options->runs_main});
    }
    return gridscope::exit_ok;
  });
}
