#include "app/pipeline/live/site.hpp"

#include "app/base/words.hpp"
#include "app/cli/commands.hpp"
#include "app/pipeline/live/live_page.hpp"

namespace gridscope {

int site_command(const Options& options, std::ostream& out) {
  const std::vector<Lesson> lessons = options.folder ? lessons_in(*options.folder) : built_in_lessons();
  write_site(lessons, options.output);
  out << fmt::format("Wrote {}. The site starts at {}.\n", counted(std::ssize(lessons), "page"),
                     (std::filesystem::path(options.output) / site_index_file).string());
  return exit_ok;
}

}  // namespace gridscope
