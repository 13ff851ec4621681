// Tests, and the scripts that take the manual's pictures, read this description of the window.

#include <nlohmann/json.hpp>

#include "app/figure/views.hpp"
#include "app/ui/screen.hpp"
#include "app/ui/state/program_status.hpp"

namespace gridscope::ui {
namespace {

using Json = nlohmann::json;

Json in_pixels(const Box& box, const Painter& painter) {
  return {painter.pixels(box.left), painter.pixels(box.top), painter.pixels(box.right), painter.pixels(box.bottom)};
}

/// Returns where the item is in each panel that shows it.
Json places_of(const Item& item, const Layout& layout, const Painter& painter) {
  Json places = Json::array();
  for (const auto& panel : layout.panels) {
    const std::vector<Point> outline = panel->outline(item);
    if (!outline.empty()) places.push_back(in_pixels(bounds_of(outline), painter));
  }
  return places;
}

}  // namespace

std::string Screen::state() const {
  const PipelineState& results = workspace_.results;
  Json state = {{"frame", ImGui::GetFrameCount()},
                {"settled", !working() && results.scene == workspace_.scene && !animating() && !has_input()},
                {"lesson", workspace_.scene.lesson},
                {"data", workspace_.scene.data.size.parts()},
                {"block", workspace_.scene.block.size.parts()},
                {"view", view_names[static_cast<std::size_t>(workspace_.view.kind)]},
                {"step", workspace_.view.step},
                {"lecture_step", workspace_.step},
                {"lecture_steps", workspace_.lecture.size()},
                {"presenting", presenting()},
                {"status", engine_status(workspace_)},
                {"problem", workspace_.problem().value_or(Problem()).sentence},
                {"progress", results.advance ? results.advance->text() : ""},
                {"notice", workspace_.notice.text},
                {"source", workspace_.scene.source},
                {"source_file", controller_.source_file().value_or("")},
                {"linked_line", input_.linked_line},
                {"title", explanation_.title},
                {"verdict", text_of(explanation_.verdict)},
                {"formulas", Json::array()},
                {"zoom", workspace_.view.camera(CameraId::threads).zoom},
                {"yaw", workspace_.view.orbit.yaw}};
  if (const Finding* finding = outcome_panel_.finding(workspace_))
    state["finding"] = {
        {"kind", name_of(finding->kind)}, {"cause", finding->cause}, {"fix", finding->fix ? finding->fix->title : ""}};
  if (const ExerciseState& exercise = workspace_.exercise; exercise.mark)
    state["mark"] = {
        {"passed", exercise.mark->passed}, {"reason", exercise.mark->reason}, {"hints", exercise.progress.hints_shown}};
  if (results.problem && results.problem->remedy) state["remedy"] = results.problem->remedy->title;
  if (gallery_.working()) state["progress"] = "Making the gallery's pictures";
  const ProgramState& program = workspace_.program;
  if (program.running()) state["progress"] = headline_of(program);
  if (program.session) {
    state["program"] = {{"shown", workspace_.mode == Mode::timeline},
                        {"running", program.running()},
                        {"headline", headline_of(program)},
                        {"steps", program.session->steps->size()},
                        {"output", program.session->output}};
  }
  if (program.can_run) {
    const ProgramStatus status = status_of(program);
    state["bar"] = {{"origin", status.origin + status.detail}, {"verdict", status.verdict}, {"remarks", Json::array()}};
    for (const Remark& remark : status.remarks) state["bar"]["remarks"].push_back(remark.text);
  }
  if (workspace_.sweep) {
    for (const Point& point : workspace_.sweep->plot().points) state["sweep"].push_back({point.x, point.y});
  }
  for (const Formula& formula : explanation_.formulas) {
    state["formulas"].push_back(
        fmt::format("{} = {} = {}", formula.name, text_of(formula.with_numbers), formula.value));
  }
  for (const auto& [formula, grid] : results.formula_grids) state["formula_grids"].push_back(grid.size.parts());
  for (const auto& [id, box] : widgets_.boxes) state["controls"][id] = in_pixels(box, painter_);
  for (const auto& panel : canvas_.layout().panels) state["panels"].push_back(in_pixels(panel->box, painter_));
  if (const std::optional<Focus> shown = focus()) {
    state["grid"] = results.figure_data->launch().grid.size.parts();
    const Headline headline = view_headline(*results.figure_data, workspace_.pinned_data.get(), workspace_.view);
    state["headline"] = text_of(headline.title);
    state["detail"] = headline.detail;
    state["kernel"] = results.figure_data->trace.program->name;
    state["elements"] = shown->elements;
    if (shown->thread) state["thread_at"] = places_of({Item::Kind::thread, *shown->thread}, canvas_.layout(), painter_);
    if (!shown->elements.empty())
      state["element_at"] = places_of({Item::Kind::element, shown->elements[0]}, canvas_.layout(), painter_);
  }
  return state.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gridscope::ui
