#include "app/cli/commands.hpp"
#include "app/host/build/toolchain.hpp"
#include "app/platform/interruption.hpp"

namespace gridscope {

int install_compiler_command(std::ostream& out) {
  const Interruption interruption;
  try {
    install_toolchain([&](std::string_view line) { out << line << '\n' << std::flush; }, interruption.token());
  } catch (const Cancelled&) {
    throw Error("The installation was stopped. Run this again to resume.");
  }
  out << fmt::format("Whole programs are built with {}.\n", find_toolchain().nvcc.string());
  return exit_ok;
}

}  // namespace gridscope
