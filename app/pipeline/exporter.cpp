#include "app/pipeline/exporter.hpp"

#include <utility>

#include "app/export/gif.hpp"
#include "app/figure/views.hpp"
#include "app/figure/walk.hpp"
#include "app/pipeline/handout.hpp"
#include "app/pipeline/live/live_page.hpp"
#include "app/pipeline/trials/fair_plan.hpp"
#include "app/platform/files.hpp"
#include "app/scene/edit/sweep_range.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope {

namespace {

constexpr Count most_frames = 500;
/// A lecture's step with a longer walk gets this many frames, evenly spread over it.
constexpr Count most_frames_of_step = 40;

}  // namespace

std::optional<std::size_t> frame_mark_in(std::string_view name) {
  const std::size_t at = name.rfind("%0");
  const bool is_mark =
      at != name.npos && at + 3 < name.size() && name[at + 2] >= '1' && name[at + 2] <= '9' && name[at + 3] == 'd';
  return is_mark ? std::optional(at) : std::nullopt;
}

std::string numbered(std::string name, Count frame) {
  if (const std::optional<std::size_t> at = frame_mark_in(name))
    name.replace(*at, 4, fmt::format("{:0{}}", frame, name[*at + 2] - '0'));
  return name;
}

Page Exporter::page_of(const Document& document, const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
  const View& view = document.view;
  // These are copies, so that a frame does not depend on the detail that earlier ones asked for.
  AnalysedLaunch own = shelf_.launch_of(document.scene, view, stop);
  std::optional<AnalysedLaunch> other =
      document.pinned ? std::optional(shelf_.launch_of(*document.pinned, view, stop)) : std::nullopt;
  Page page;
  const auto lay_out = [&](const FigureData& figure_data, const FigureData* pinned) {
    page = lay_out_page(figure_data, listing_of(own.plan), document, fonts_, pinned);
    return WantedBlocks{page.wanted_blocks, page.pinned_blocks};
  };
  shelf_.complete(own, other ? &*other : nullptr, view, lay_out, stop);
  return page;
}

std::vector<Exporter::Frame> Exporter::frames_of_lecture(const Document& document, const std::stop_token& stop) {
  std::vector<Frame> frames;
  for (const Slide& slide : document.lecture) {
    Document step{slide, document.figure};
    AnalysedLaunch& launch = shelf_.launch_of(step.scene, step.view, stop);
    if (view_type(step.view.kind).place != nullptr) shelf_.analyse(launch, step.view, stop);
    const FigureData figure_data = launch.figure_data();
    const auto [first, end] =
        walk_of_step(&figure_data, slide, &slide == &document.lecture.back() ? nullptr : &slide + 1);
    if (step.view.question != Question::none) frames.push_back({step, 4});
    step.view.question = Question::none;
    const Count count = std::min(end - first, most_frames_of_step);
    for (Count i = 0; i < count; ++i) {
      go_in_walk(step.view, first + i * (end - first - 1) / std::max<Count>(count - 1, 1));
      frames.push_back({step, i == 0 || i + 1 == count ? 4 : 1.2});
    }
  }
  return frames;
}

std::vector<Exporter::Frame> Exporter::frames_of(const Document& document, Animation animation,
                                                 const std::stop_token& stop) {
  if (animation == Animation::none && !document.lecture.empty()) return frames_of_lecture(document, stop);
  Document frame{document.slide(), document.figure};
  if (animation == Animation::none) return {{frame, 0}};
  std::vector<Frame> frames;
  if (animation != Animation::sweep)
    frame.view.kind = animation == Animation::build_up ? ViewKind::mapping
                      : animation == Animation::steps  ? ViewKind::steps
                                                       : ViewKind::tiles;
  frame.view.question = Question::none;
  AnalysedLaunch& launch = shelf_.launch_of(frame.scene, frame.view, stop);
  if (animation == Animation::sweep) {
    frame.scene = launch.plan.scene;
    const auto [first, last, step] = sweep_range(frame.scene, &Scene::data);
    for (Count size = first; size <= last; size += step) {
      set_swept_size(frame.scene, &Scene::data, size);
      frames.push_back({frame, std::clamp(7 * real(step) / real(last - first), 0.08, 0.6)});
    }
  } else {
    shelf_.analyse(launch, frame.view, stop);
    const FigureData figure_data = launch.figure_data();
    const auto [first, end] = whole_walk(&figure_data, frame.view);
    if (end - first > most_frames)
      throw Error("That would be {} frames, and the limit is {}. Choose a smaller launch.", end - first, most_frames);
    for (Count place = first; place < end; ++place) {
      go_in_walk(frame.view, place);
      frames.push_back({frame, animation == Animation::steps ? 0.7 : 1.5});
    }
  }
  frames.back().seconds = 3;
  return frames;
}

Exported Exporter::render_picture(Document document, Encoder encode, const std::stop_token& stop) {
  // The figure carries the launch that it shows, whatever a later release would guess.
  if (document.scene.is_open()) document.scene = plan_fairly(document.scene, programs_, stop).scene;
  const Page page = page_of(document, stop);
  return {encode({page, document.figure, fonts_, scene_text(without_solutions(document, programs_, stop))}),
          page.caption, page.alt_text};
}

std::string Exporter::svg_without_scene(const Document& document, const std::stop_token& stop,
                                        const std::optional<Judgement>& judgement) {
  LaunchRun& run = shelf_.launch_of(document.scene, document.view, stop).run;
  if (judgement) agree_with(*judgement, run.trace, run.report);
  return svg_of({page_of(document, stop), document.figure, fonts_});
}

Exported Exporter::render(const Document& document, Encoder encode, const std::stop_token& stop, Animation animation) {
  if (encode != pdf_of && encode != gif_of) {
    if (animation != Animation::none)
      throw Error("An animation needs a .gif or a .pdf, or %02d in the name for numbered files.");
    return render_picture(document, encode, stop);
  }
  const std::vector<Frame> frames = frames_of(document, animation, stop);
  std::vector<Page> pages;
  pages.reserve(frames.size());
  std::vector<Artwork> artworks;
  std::vector<GifFrame> timed;
  for (const Frame& frame : frames) {
    artworks.push_back({pages.emplace_back(page_of(frame.document, stop)), document.figure, fonts_});
    timed.push_back({artworks.back(), frame.seconds});
  }
  const auto stop_if_asked = [&] {
    if (stop.stop_requested()) throw Cancelled();
  };
  return {encode == pdf_of ? pdf_of_pages(artworks) : gif_of_frames(timed, stop_if_asked), pages.front().caption,
          pages.front().alt_text};
}

std::vector<WrittenFigure> Exporter::write(const Document& document, Animation animation,
                                           const std::filesystem::path& file, const std::stop_token& stop) {
  if (is_live_page(file)) {
    if (animation != Animation::none || frame_mark_in(file.string()))
      throw Error("A live page has no frames. It has all of a lecture's steps, and its reader goes through the rest.");
    const LiveBundle bundle = bundle_of(document, programs_, stop);
    write_file(file, live_page(bundle, {.inline_runtime = page_runtime(stop)}));
    return {{file}};
  }
  const Encoder encode = encoder_for(file);
  std::vector<Exported> figures;
  if (!frame_mark_in(file.string())) figures = {render(document, encode, stop, animation)};
  for (const Frame& frame : figures.empty() ? frames_of(document, animation, stop) : std::vector<Frame>())
    figures.push_back(render_picture(frame.document, encode, stop));
  std::vector<WrittenFigure> written;
  for (const Exported& figure : figures) {
    written.push_back({numbered(file.string(), std::ssize(written) + 1), figure.caption, figure.alt_text});
    write_file(written.back().file, figure.bytes);
  }
  return written;
}

}  // namespace gridscope
