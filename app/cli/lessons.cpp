#include <algorithm>

#include "app/scene/files/lessons.hpp"

#include "app/cli/commands.hpp"

namespace gridscope {

int lessons_command(const Options& options, std::ostream& out) {
  const std::vector<Lesson> lessons = options.folder ? lessons_in(*options.folder) : built_in_lessons();
  std::size_t width = 0;
  for (const Lesson& lesson : lessons) width = std::max(width, lesson.name.size());
  for (const Lesson& lesson : lessons)
    out << fmt::format("{:<{}}  {}\n", lesson.name, width,
                       lesson.problem.empty() ? lesson.document.scene.title : lesson.problem);
  return exit_ok;
}

}  // namespace gridscope
