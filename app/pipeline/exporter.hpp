#pragma once

#include <string>

#include "app/compile/program_cache.hpp"
#include "app/export/formats.hpp"
#include "app/pipeline/launch_shelf.hpp"

namespace gridscope {

struct Exported {
  std::string bytes;
  std::string caption;
  std::string alt_text;
};

struct WrittenFigure {
  std::filesystem::path file;
  std::string caption;
  std::string alt_text;
};

/// Returns where a name has `%02d`, or the same with another width.
std::optional<std::size_t> frame_mark_in(std::string_view name);
/// Puts the frame's number, from 1, in place of that mark. A name without one stays as it is.
std::string numbered(std::string name, Count frame);

/// Takes documents all the way to a figure's bytes, on the caller's thread.
class Exporter {
 public:
  explicit Exporter(const EngineSetup& setup, Progress* progress = nullptr) : shelf_(setup, programs_, progress) {}

  /// Throws for a launch that CUDA would refuse, as that has no picture. A PDF or a GIF holds all frames of an
  /// animation or a lecture. Any other format holds only the document's own picture.
  Exported render(const Document& document, Encoder encode, const std::stop_token& stop = {},
                  Animation animation = Animation::none);
  /// This picture cannot be opened again, and so gives nothing of an exercise away.
  std::string svg_without_scene(const Document& document, const std::stop_token& stop,
                                const std::optional<Judgement>& judgement = {});
  /// Writes the figure or the live page, or a file for each frame if the name has a number's place such as `%02d`.
  /// Nothing is written unless all frames can be made.
  std::vector<WrittenFigure> write(const Document& document, Animation animation, const std::filesystem::path& file,
                                   const std::stop_token& stop = {});

 private:
  struct Frame {
    Document document;
    double seconds;
  };

  std::vector<Frame> frames_of(const Document& document, Animation animation, const std::stop_token& stop);
  std::vector<Frame> frames_of_lecture(const Document& document, const std::stop_token& stop);
  Page page_of(const Document& document, const std::stop_token& stop);
  Exported render_picture(Document document, Encoder encode, const std::stop_token& stop);

  ProgramCache programs_;
  LaunchShelf shelf_;
  Fonts fonts_;
};

}  // namespace gridscope
