#include "app/cli/commands.hpp"
#include "app/cli/progress_line.hpp"
#include "app/pipeline/exporter.hpp"
#include "app/pipeline/live/live_page.hpp"

namespace gridscope {
namespace {

std::vector<std::string> files_for(const Options& options) {
  std::vector<std::string> files;
  for (const NamedDocument& each : options.documents) {
    std::string file = options.output;
    std::string without_frame = file;
    if (const std::optional<std::size_t> frame = frame_mark_in(file)) without_frame[*frame] = '0';
    if (const std::size_t mark = without_frame.rfind('%'); mark != std::string::npos)
      file.replace(mark, 1, each.path.stem().string());
    if (std::ranges::count(files, file) > 0) {
      throw Error(
          "Two scenes would both be written to {}. A % in the name stands for each scene's own: -o 'figures/%.pdf'.",
          file);
    }
    if (!is_live_page(file)) encoder_for(file);
    files.push_back(std::move(file));
  }
  return files;
}

}  // namespace

int export_command(const Options& options, std::ostream& out) {
  const std::vector<std::string> files = files_for(options);
  if (options.caption && is_live_page(files.front()))
    throw Error("--caption is for a figure. A live page writes its own.");
  Progress progress;
  Exporter exporter(options.engine, &progress);
  for (std::size_t i = 0; i < files.size(); ++i) {
    std::vector<WrittenFigure> figures;
    try {
      const ProgressLine line(progress);
      figures = exporter.write(options.documents[i].document, options.animation, files[i]);
    } catch (const Error& error) {
      throw Error("{} was not written. {}", files[i], error.what());
    }
    for (const auto& [file, caption, alt_text] : options.caption ? figures : std::vector<WrittenFigure>())
      out << fmt::format("{}\nCaption: {}\nAlt text: {}\n", file.string(), caption, alt_text);
  }
  return exit_ok;
}

}  // namespace gridscope
