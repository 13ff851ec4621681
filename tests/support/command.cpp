#include "tests/support/command.hpp"

#include <cstdlib>

namespace gridscope::testing {

std::filesystem::path gridscope_binary() { return own_program().parent_path() / "gridscope"; }

ProcessResult gridscope(const std::vector<std::string>& arguments) {
  std::vector<std::string> command = {
      "env", "--chdir=/", "DISPLAY=", "WAYLAND_DISPLAY=", "CUDA_VISIBLE_DEVICES=", gridscope_binary().string()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run_process(command, "", std::chrono::minutes(1));
}

}  // namespace gridscope::testing
