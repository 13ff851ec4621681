#include "app/scene/lessons.hpp"

#include "app/cli/commands.hpp"

namespace gridscope {

int lessons_command(std::ostream& out) {
  for (const std::string_view name : lesson_names) out << fmt::format("{:<8}{}\n", name, load_lesson(name).title);
  return exit_ok;
}

}  // namespace gridscope
