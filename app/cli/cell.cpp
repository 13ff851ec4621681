#include <iostream>
#include <sstream>

#include "app/cli/commands.hpp"
#include "app/export/markup.hpp"
#include "app/host/launch_scene.hpp"
#include "app/pipeline/exporter.hpp"
#include "app/pipeline/live/live_page.hpp"
#include "app/platform/files.hpp"
#include "app/platform/interruption.hpp"
#include "app/scene/files/lessons.hpp"

namespace gridscope {
namespace {

/// Each launch is a source to compile and data to carry.
constexpr std::size_t most_pictures = 8;

struct Picture {
  Experiment experiment;
  Judgement judgement;
};

/// Those with a mistake come first.
std::vector<Picture> pictures_of(const FileCheck& check, const Options& options, ProgramCache& programs,
                                 std::ostream& out) {
  std::vector<Picture> pictures;
  const auto add = [&](std::string label, const Scene& scene, const CheckedLaunch& checked) {
    pictures.push_back({{std::move(label), "", {scene, options.documents.front().document.view}}, checked.judgement()});
  };
  std::vector<const LaunchGroup*> groups;
  for (const LaunchGroup& group : check.run ? std::span(check.run->launches) : std::span<const LaunchGroup>())
    groups.push_back(&group);
  std::ranges::stable_partition(groups, [](const LaunchGroup* group) { return has_mistake(group->checked.findings); });
  groups.resize(std::min(groups.size(), most_pictures));
  for (const LaunchGroup* group : groups) {
    try {
      if (!group->has_contents) throw Error("{} has too much data to be shown.", group->checked.plan.program->name);
      const Scene scene = scene_of(*group, request_for(options).value_or(ProgramRequest()).sources, programs);
      add(fmt::format("{}, line {}", group->checked.plan.program->name, group->site.line), scene, group->checked);
    } catch (const Error& error) {
      out << error.what() << '\n';
    }
  }
  for (const CheckedLaunch& checked : groups.empty() ? std::span(check.alone) : std::span<const CheckedLaunch>()) {
    add(checked.plan.program->name, checked.plan.scene, checked);
  }
  std::ranges::stable_partition(pictures, [](const Picture& each) { return has_mistake(each.judgement.findings); });
  return pictures;
}

std::string framed_page(const LiveBundle& bundle) {
  return fmt::format(R"(<iframe title="gridscope" height="640" style="width: 100%; border: 0" srcdoc="{}"></iframe>)",
                     attribute_text(live_page(bundle, {.inline_runtime = page_runtime({}), .under_cell = true})));
}

/// A launch that is too large for a page gets a still figure.
std::string markup_of(std::vector<Picture> pictures, const Options& options, ProgramCache& programs,
                      std::ostream& out) {
  Document document = options.documents.front().document;
  if (!is_source_file(options.documents.front().path)) return framed_page(bundle_of(document, programs, {}));
  const auto is_too_large = [&](const Picture& each) {
    const Scene& scene = each.experiment.slide.scene;
    return own_data_of(scene) > most_page_data / std::ssize(pictures) ||
           plan_launch(scene, programs).launch->threads() > most_page_threads;
  };
  document.slide() = pictures.front().experiment.slide;
  if (is_too_large(pictures.front())) {
    out << "This launch is too large for a live picture, so here is a still one.\n";
    const std::string svg = Exporter(options.engine).svg_without_scene(document, {}, pictures.front().judgement);
    return svg.substr(svg.find("<svg"));
  }
  std::vector<std::pair<Scene, Judgement>> judged;
  for (Picture& each : pictures) {
    if (is_too_large(each)) continue;
    judged.emplace_back(each.experiment.slide.scene, each.judgement);
    if (pictures.size() > 1) document.guide.experiments.push_back(std::move(each.experiment));
  }
  LiveBundle bundle = bundle_of(std::move(document), programs, {});
  bundle.judged = std::move(judged);
  return framed_page(bundle);
}

FileCheck check_with_users_rights(const Options& options, Runner& runner, std::ostream& out) {
  Interruption interruption;
  std::optional<ProgramRequest> request = request_for(options);
  bool has_printed = false;
  if (request) {
    request->excuses_lack = true;
    request->on_output = [&](std::string_view text) {
      has_printed = !options.json;
      (options.json ? std::cerr : out) << text << std::flush;
    };
    request->on_built = [&] {
      if (options.program.seconds) interruption.limit_time(std::chrono::duration<double>(*options.program.seconds));
    };
  }
  try {
    FileCheck check = check_file(options.scene(), request, runner, interruption.token(), Rights::users);
    if (has_printed) out << '\n';
    return check;
  } catch (const Cancelled&) {
    throw Error("The cell was stopped.");
  }
}

}  // namespace

int cell_command(const Options& options, std::ostream& out) {
  Runner runner(options.engine);
  // The report would answer the question that the picture asks.
  const Document& document = options.documents.front().document;
  std::ostringstream unseen;
  const bool asks = document.view.question != Question::none || !document.lecture.empty();
  const FileCheck check =
      reported([&] { return check_with_users_rights(options, runner, out); }, options, runner, asks ? unseen : out);
  out.flush();
  ProgramCache programs;
  if (std::vector<Picture> pictures = pictures_of(check, options, programs, std::cerr); !pictures.empty())
    write_file(options.output, markup_of(std::move(pictures), options, programs, std::cerr));
  return status_of(check, options);
}

}  // namespace gridscope
