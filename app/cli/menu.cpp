#include "app/cli/commands.hpp"
#include "app/platform/desktop_menu.hpp"

namespace gridscope {

int menu_command(const Options& options, std::ostream& out) {
  if (options.removes) {
    out << (remove_from_menu() ? "gridscope is no longer in the menu.\n" : "gridscope was not in the menu.\n");
  } else {
    out << fmt::format("gridscope is in the menu, through {}. If you move its folder, run this again.\n",
                       add_to_menu().string());
  }
  return exit_ok;
}

}  // namespace gridscope
