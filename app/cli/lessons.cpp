#include "app/scene/lessons.hpp"

#include "app/cli/commands.hpp"

namespace gridscope {

int lessons_command(std::ostream& out) {
  for (const std::string_view name : lesson_names) out << fmt::format("{:<10}{}\n", name, load_lesson(name).title);
  out << fmt::format("{:<10}{}\n", lecture_name, load_lecture().scene.title);
  return exit_ok;
}

}  // namespace gridscope
