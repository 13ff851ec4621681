#include <algorithm>

#include "app/scene/files/lessons.hpp"

#include "app/cli/commands.hpp"

namespace gridscope {
namespace {

int list_lessons(const std::vector<Lesson>& lessons, std::ostream& out) {
  std::size_t width = 0;
  for (const Lesson& lesson : lessons) width = std::max(width, lesson.name.size());
  for (const Lesson& lesson : lessons)
    out << fmt::format("{:<{}}  {}\n", lesson.name, width,
                       lesson.problem.empty() ? lesson.document.scene.title : lesson.problem);
  return exit_ok;
}

}  // namespace

int lessons_command(const Options& options, std::ostream& out) {
  return list_lessons(options.folder ? lessons_in(*options.folder) : built_in_lessons(), out);
}

int exercises_command(std::ostream& out) { return list_lessons(built_in_exercises(), out); }

}  // namespace gridscope
