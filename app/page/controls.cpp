#include "app/analysis/hardware/occupancy.hpp"
#include "app/page/reply.hpp"
#include "app/scene/edit/edits.hpp"

namespace gridscope::page {
namespace {

/// With the usual blocks, these sizes of one, two and three axes stay within a page's threads.
constexpr std::array<Count, axes> page_data_limits = {most_page_threads, 2048, 160};

Json sliders_of(const char* option, const char* title, const Shape& shape, const auto& label_of, const auto& limit_of) {
  Json sliders = Json::array();
  for (int axis = 0; axis < shape.rank; ++axis)
    sliders.push_back(
        {{"label", label_of(axis)}, {"value", shape.size[axis]}, {"stops", slider_stops(limit_of(axis))}});
  return {{"option", option}, {"title", title}, {"sliders", std::move(sliders)}};
}

Json sizes_of(const Scene& scene, const Plan* plan) {
  const auto axis_label = [](int axis) { return std::string{axis_name(axis)}; };
  Json sizes = Json::array();
  sizes.push_back(sliders_of(
      "n", "Data", scene.data, [&](int axis) { return size_name(scene.data.rank, axis); },
      [&](int) { return page_data_limits[scene.data.rank - 1]; }));
  // An exercise or its source sets the block and the grid.
  if (scene.exercise) return sizes;
  sizes.push_back(sliders_of("block", "blockDim", scene.block, axis_label, [](int axis) { return max_block[axis]; }));
  const Shape grid = plan != nullptr ? plan->launch->grid : Shape{.rank = scene.grid.rank};
  // The limit does not depend on the grid, so that a slider's scale stays still while it is moved.
  const auto grid_limit = [&](int axis) {
    const Count blocks = most_page_threads / std::clamp<Count>(scene.block.size.volume(), 1, max_block_size);
    return std::min<Count>(std::lround(std::pow(real(blocks), 1.0 / grid.rank)), max_grid[axis]);
  };
  sizes.push_back(sliders_of("grid", "gridDim", grid, axis_label, grid_limit));
  return sizes;
}

Json grids_of(const Scene& scene, const Scene& base, const Plan* plan) {
  Json grids = Json::array();
  std::set<std::string> listed;
  const auto add = [&](const std::string& label, const GridChoice& grid) {
    if (listed.insert(grid_text(grid)).second) grids.push_back({{"label", label}, {"value", grid_text(grid)}});
  };
  const auto add_expression = [&](const GridChoice& grid) {
    add(with_block_values(grid.expressions[0], scene.block.size), grid);
  };
  add("round up", {.rank = scene.grid.rank});
  for (const GridFormula formula : grid_formulas) add_expression(grid_by(formula, scene));
  if (plan != nullptr) add("numbers", grid_of_numbers(plan->launch->grid));
  for (const GridChoice* own : {&base.grid, &scene.grid}) {
    if (!is_numbers(*own)) add_expression(*own);
  }
  return grids;
}

Json guide_of(const Document& document, const State& state) {
  const std::vector<Experiment>& experiments = document.guide.experiments;
  const Count own = std::ranges::find(experiments, document.slide(), &Experiment::slide) - experiments.begin() + 1;
  const Count current = state.start.experiment > 0 ? state.start.experiment : own <= std::ssize(experiments) ? own : 0;
  Json labels = Json::array();
  for (const Experiment& each : experiments) labels.push_back(each.label);
  const bool has_notice = current > 0 && !experiments[current - 1].notice.empty();
  return {{"notice", has_notice ? experiments[current - 1].notice : document.guide.notice},
          {"experiments", std::move(labels)},
          {"experiment", state.slide.scene == slide_at(document, state.start).scene ? current : 0}};
}

Json view_controls_of(const LiveBundle& bundle, const View& view, const Picture* picture) {
  const ViewType& type = view_type(view.kind);
  const bool is_drawn = picture != nullptr && is_drawable(picture->figure_data, view);
  Json controls = {{"cards", Json::array()},
                   {"card", card_names[std::max<std::size_t>(static_cast<std::size_t>(view.card), 1)]},
                   {"item", is_drawn ? type.step_name : ""},
                   {"place", nullptr},
                   {"zooms", false},
                   {"drags", false},
                   {"isZoomed", std::ranges::any_of(view.cameras, [](const Camera& each) { return each.zoom > 1; })}};
  for (const CardChoice card : type.uses_card ? bundle.cards : std::vector<CardChoice>())
    controls["cards"].push_back(
        {{"label", model_card(card).name}, {"value", card_names[static_cast<std::size_t>(card)]}});
  if (!is_drawn) return controls;
  if (type.place != nullptr) {
    const auto [at, count] = type.place(picture->figure_data, view);
    count > 1 ? controls["place"] = {{"at", at}, {"count", count}} : controls["item"] = "";
  }
  for (const auto& panel : picture->layout().panels) {
    const std::optional<CameraId> id = panel->camera_id();
    if (id) controls["zooms"] = true;
    if (id && (id == CameraId::volume || view.camera(*id).zoom > 1)) controls["drags"] = true;
  }
  return controls;
}

}  // namespace

Json controls_of(const LiveBundle& bundle, const State& state, const Plan* plan, const Picture* picture) {
  const Document& document = bundle.document;
  const auto& [scene, view, note, pinned] = state.slide;
  Json views = Json::array();
  for (int kind = 0; kind < views_of(scene); ++kind) {
    const ViewType& type = view_type(static_cast<ViewKind>(kind));
    views.push_back({{"label", type.title}, {"value", view_names[kind]}, {"question", type.question}});
  }
  const bool is_built_up = view_type(view.kind).has_stages && view.stage != Stage::arrows;
  return {{"sizes", sizes_of(scene, plan)},
          {"grid", grid_text(scene.grid)},
          {"grids", scene.exercise ? Json::array() : grids_of(scene, slide_at(document, state.start).scene, plan)},
          {"guard", scene.guard},
          {"guarded", scene.guarded},
          {"views", std::move(views)},
          {"view", view_names[static_cast<std::size_t>(view.kind)]},
          {"ofView", view_controls_of(bundle, view, picture)},
          {"guide", guide_of(document, state)},
          {"note", note},
          {"presentation",
           {{"step", state.start.step},
            {"steps", document.lecture.size()},
            {"asks", view.question != Question::none},
            {"isBuiltUp", is_built_up}}}};
}

}  // namespace gridscope::page
