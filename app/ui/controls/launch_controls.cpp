#include "app/ui/controls/launch_controls.hpp"

#include "app/base/words.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/scene/sizes.hpp"
#include "app/ui/controls/size_row.hpp"

namespace gridscope::ui {
namespace {

void scene_size_row(const Context& context, const SizeRow& row, Shape Scene::* part, int axis, const Box& box) {
  if (const std::optional<Count> value = size_row(context, row, box))
    context.send(Edit{[=, size = *value](Document& document) { (document.scene.*part).size[axis] = size; }});
}

void guard_toggle(const Context& context, const Box& box) {
  if (context.widgets.toggle("guard", box, context.workspace.scene.guarded)) context.send(Action::toggle_guard);
}

class LaunchControls {
 public:
  LaunchControls(const Context& context, Box& box)
      : context_(context),
        widgets_(context.widgets),
        results_(context.workspace.results),
        scene_(context.workspace.scene),
        box_(box) {}

  void show() {
    constexpr double gap_between_parts = 9;
    for (const auto part : {&LaunchControls::data, &LaunchControls::block, &LaunchControls::grid}) {
      (this->*part)();
      box_.top += gap_between_parts;
      // An exercise or its source sets the block and the grid.
      if (scene_.exercise) return;
    }
    if (!context_.workspace.has_guard()) return;
    const Box row = next_row();
    widgets_.heading(row, "Boundary check");
    guard_toggle(context_, row);
    widgets_.tooltip(fmt::format("Run the kernel with or without its  if ({}).  Key: B", scene_.guard));
  }

 private:
  void data() {
    if (!scene_.exercise) heading("data", "Data", scene_.data.rank, with_data_rank);
    for (int axis = 0; axis < scene_.data.rank; ++axis) {
      const SizeRow row{id_of("data", axis), std::string(size_name(scene_.data.rank, axis)), scene_.data.size[axis],
                        data_slider_limit(scene_.data.rank), is_blamed(Blame::data, axis)};
      scene_size_row(context_, row, &Scene::data, axis, next_row());
    }
  }

  void block() {
    heading("block", "blockDim", scene_.block.rank, with_block_rank);
    for (int axis = 0; axis < scene_.block.rank; ++axis) {
      const SizeRow row{id_of("block", axis), std::string{axis_name(axis)}, scene_.block.size[axis], max_block[axis],
                        is_blamed(Blame::block, axis)};
      scene_size_row(context_, row, &Scene::block, axis, next_row());
    }
  }

  void grid() {
    grid_menu(heading("grid", "gridDim", scene_.grid.rank, with_grid_rank));
    for (int axis = 0; axis < scene_.grid.rank; ++axis) {
      if (shows_expressions()) {
        expression_row(axis, next_row());
        continue;
      }
      Shape numbers = grid_now();
      const SizeRow row{id_of("grid", axis), std::string{axis_name(axis)}, numbers.size[axis],
                        grid_slider_limit(numbers.size, axis), is_blamed(Blame::grid, axis)};
      if (const auto value = size_row(context_, row, next_row())) {
        numbers.size[axis] = *value;
        context_.send(Edit{[numbers](Document& document) { document.scene.grid = grid_of_numbers(numbers); }});
      }
    }
  }

  static std::string id_of(std::string_view part, int axis) { return fmt::format("{}.{}", part, axis_name(axis)); }

  Box next_row() { return take_top(box_, control_height, row_gap); }

  /// Returns the room that is left between the title and the switch.
  Box heading(const std::string& id, const std::string& title, int rank, Scene (*with_rank)(const Scene&, int)) {
    constexpr double switch_width = 126;
    static const std::array<std::string, axes> names = {"1D", "2D", "3D"};
    Box row = next_row();
    widgets_.heading(row.cut_left(row_name_width + button_gap), title);
    if (const std::optional<int> chosen =
            widgets_.segments(id, take_right(row, switch_width, button_gap), names, rank - 1))
      context_.send(SetRank{with_rank, *chosen + 1});
    return row;
  }

  bool is_blamed(Blame part, int axis) const {
    const std::optional<Problem>& problem = results_.problem;
    if (problem && part == Blame::data && scene_.data.size[axis] == 0) return true;
    if (!problem || problem->blame != part) return false;
    const Dim3 own = part == Blame::block ? scene_.block.size : grid_now().size;
    return !problem->nearest || problem->nearest->size[axis] != own[axis];
  }

  /// Returns the numbers that the user typed, or else those that were last worked out.
  Shape grid_now() const {
    const Dim3 last = results_.coming_grid.value_or(results_.plan          ? results_.plan->launch->grid.size
                                                    : results_.figure_data ? results_.figure_data->launch().grid.size
                                                                           : Dim3());
    Shape grid{.rank = scene_.grid.rank};
    for (int axis = 0; axis < grid.rank; ++axis)
      grid.size[axis] = as_count(scene_.grid.expressions[axis]).value_or(last[axis]);
    return grid;
  }

  /// The slider ends where the launch has twice as many threads as the largest data has elements.
  Count grid_slider_limit(Dim3 grid, int axis) const {
    grid[axis] = 1;
    const Count others = std::max<Count>(saturating_product(grid.volume(), scene_.block.size.volume()), 1);
    return std::clamp<Count>(2 * data_slider_limit(1) / others, 16, scene_.grid.rank == 1 ? max_grid.x : max_grid.y);
  }

  bool shows_expressions() const {
    return context_.workspace.typing_grid ||
           !(is_rounded_up(scene_.grid) || is_numbers(scene_.grid) || formula_of(scene_));
  }

  MenuItem formula_item(GridFormula formula) const {
    // Where the formulas do not apply, they are shown as they would be for a grid of one axis.
    Scene example = scene_;
    example.grid.rank = 1;
    const auto known = results_.formula_grids.find(formula);
    return {{with_block_values(grid_by(formula, example).expressions[0], scene_.block.size), Font::mono,
             widgets_.theme.ink},
            known != results_.formula_grids.end() ? product_text(known->second.size, known->second.rank) : "",
            formulas_apply(scene_)};
  }

  void grid_menu(const Box& box) {
    std::vector<MenuItem> items = {{widgets_.plain("round up")}};
    for (const GridFormula formula : grid_formulas) items.push_back(formula_item(formula));
    const auto numbers = static_cast<int>(items.size());
    items.insert(items.end(), {{widgets_.plain("numbers")}, {widgets_.plain("C++ expression")}});
    const std::optional<GridFormula> formula = formula_of(scene_);
    const int current = shows_expressions()       ? numbers + 1
                        : formula                 ? static_cast<int>(*formula) + 1
                        : is_numbers(scene_.grid) ? numbers
                                                  : 0;

    const std::optional<int> chosen = widgets_.menu("grid", box, items[current].label, items, current);
    if (!chosen) return;
    const GridChoice grid = *chosen == 0                 ? GridChoice{.rank = scene_.grid.rank}
                            : *chosen < numbers          ? grid_by(grid_formulas[*chosen - 1], scene_)
                            : *chosen == numbers         ? grid_of_numbers(grid_now())
                            : is_rounded_up(scene_.grid) ? grid_by(GridFormula::minus_one, scene_)
                                                         : scene_.grid;
    context_.send(ChooseGrid{.grid = grid, .as_expressions = *chosen > numbers});
  }

  void expression_row(int axis, Box row) {
    constexpr double value_width = 64;
    const Theme& theme = widgets_.theme;
    widgets_.label(row.cut_left(row_name_width / 2), {{axis_name(axis)}, Font::mono, theme.ink});
    const Box value = take_right(row, value_width, button_gap);
    GridChoice grid = scene_.grid;
    const FieldInput edit = widgets_.text_field(id_of("grid", axis) + ".expression", row, grid.expressions[axis],
                                                {.wrong = is_blamed(Blame::grid, axis), .hint = "round up"});
    if (edit.changed || (edit.active && !context_.workspace.typing_grid))
      context_.send(ChooseGrid{.grid = grid, .as_expressions = true});
    widgets_.tooltip("Write a C++ expression. It can use n, width, height, nx, ny, nz, block.x, block.y and block.z.");
    if (results_.plan)
      widgets_.label(value, {grouped(grid_now().size[axis]), Font::mono_bold, theme.accent}, Align::right);
  }

  const Context& context_;
  Widgets& widgets_;
  const PipelineState& results_;
  const Scene& scene_;
  Box& box_;
};

}  // namespace

void launch_controls(const Context& context, Box& box) { LaunchControls(context, box).show(); }

void presenting_bar(const Context& context, const Box& bar) {
  constexpr double check_width = 94;
  constexpr double gap_after_size = 22;
  const auto& [widgets, workspace, input, send] = context;
  const Scene& scene = workspace.scene;
  widgets.fill(bar, widgets.theme.panel);
  Box row = row_in({bar.left, bar.top + tiny_gap, bar.right, bar.bottom}, card_margin, low_control_height);
  if (context.workspace.has_guard()) {
    const Box check = row.cut_right(check_width);
    widgets.label(check, widgets.plain("check"));
    guard_toggle(context, check);
  }
  const double width = row.width() / 2 - gap_after_size;
  scene_size_row(
      context,
      {"data.x", std::string(size_name(scene.data.rank, 0)), scene.data.size.x, data_slider_limit(scene.data.rank)},
      &Scene::data, 0, take_left(row, width, gap_after_size));
  scene_size_row(context, {"block.x", "block.x", scene.block.size.x, max_block.x}, &Scene::block, 0,
                 row.cut_left(width));
}

}  // namespace gridscope::ui
