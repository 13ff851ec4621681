#include "app/ui/controls/launch_controls.hpp"

#include "app/base/words.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/scene/sizes.hpp"
#include "app/ui/widgets/size_row.hpp"

namespace gridscope::ui {
namespace {

constexpr double row_gap = 3;
constexpr double section_gap = 9;
constexpr double rank_switch_width = 126;

class Controls {
 public:
  Controls(Widgets& widgets, Workspace& workspace, Box& box)
      : widgets_(widgets), workspace_(workspace), scene_(workspace.scene), box_(box) {}

  void data() {
    Box head = next_row();
    if (const std::optional<int> rank = heading("data", "Data", head, scene_.data.rank)) {
      workspace_.replace_scene(with_data_rank(scene_, *rank));
    }
    for (int axis = 0; axis < scene_.data.rank; ++axis) {
      const SizeRow row{id_of("data", axis), std::string(size_name(scene_.data.rank, axis)), scene_.data.size[axis],
                        data_slider_limit(scene_.data.rank), is_blamed(Blame::data, axis)};
      if (const auto value = size_row(widgets_, workspace_, row, next_row())) scene_.data.size[axis] = *value;
    }
    box_.top += section_gap;
  }

  void block() {
    Box head = next_row();
    if (const std::optional<int> rank = heading("block", "blockDim", head, scene_.block.rank)) {
      workspace_.replace_scene(with_block_rank(scene_, *rank));
    }
    for (int axis = 0; axis < scene_.block.rank; ++axis) {
      const SizeRow row{id_of("block", axis),
                        {axis_name(axis)},
                        scene_.block.size[axis],
                        max_block[axis],
                        is_blamed(Blame::block, axis)};
      if (const auto value = size_row(widgets_, workspace_, row, next_row())) scene_.block.size[axis] = *value;
    }
    box_.top += section_gap;
  }

  void grid() {
    Box head = next_row();
    if (const std::optional<int> rank = heading("grid", "gridDim", head, scene_.grid.rank)) {
      workspace_.replace_scene(with_grid_rank(scene_, *rank));
    }
    head.right -= 8;
    grid_menu(head);
    for (int axis = 0; axis < scene_.grid.rank; ++axis) {
      if (shows_expressions()) {
        expression_row(axis, next_row());
        continue;
      }
      Shape numbers = grid_now();
      const SizeRow row{id_of("grid", axis),
                        {axis_name(axis)},
                        numbers.size[axis],
                        grid_slider_limit(numbers.size, axis),
                        is_blamed(Blame::grid, axis)};
      if (const auto value = size_row(widgets_, workspace_, row, next_row())) {
        numbers.size[axis] = *value;
        scene_.grid = grid_of_numbers(numbers);
      }
    }
    box_.top += section_gap;
  }

  void guard() {
    if (scene_.guard.empty()) return;
    const Box row = next_row();
    widgets_.label(row, {"Boundary check", Font::sans_bold, widgets_.theme.ink}, Align::left, 15.5);
    if (widgets_.toggle("guard", row, scene_.guarded)) scene_.guarded = !scene_.guarded;
    widgets_.tooltip(fmt::format("Whether the kernel has its  if ({}).  Key: B", scene_.guard));
  }

 private:
  static std::string id_of(std::string_view section, int axis) {
    return fmt::format("{}.{}", section, axis_name(axis));
  }

  Box next_row() {
    const Box row = box_.cut_top(control_height);
    box_.top += row_gap;
    return row;
  }

  /// Leaves in `row` what lies between the title and the switch.
  std::optional<int> heading(const std::string& id, const std::string& title, Box& row, int rank) {
    static const std::array<std::string, axes> names = {"1D", "2D", "3D"};
    widgets_.label(row.cut_left(row_name_width + 8), {title, Font::sans_bold, widgets_.theme.ink}, Align::left, 15.5);
    const std::optional<int> chosen = widgets_.segments(id, row.cut_right(rank_switch_width), names, rank - 1);
    return chosen ? std::optional(*chosen + 1) : std::nullopt;
  }

  bool is_blamed(Blame part, int axis) const {
    const std::optional<Problem>& problem = workspace_.results.problem;
    if (problem && part == Blame::data && scene_.data.size[axis] == 0) return true;
    if (!problem || problem->blame != part) return false;
    const Dim3 own = part == Blame::block ? scene_.block.size : grid_now().size;
    return !problem->nearest || problem->nearest->size[axis] != own[axis];
  }

  /// The numbers as typed, or else as last worked out.
  Shape grid_now() const {
    const std::optional<Plan>& plan = workspace_.results.plan;
    const auto& figure_data = workspace_.results.figure_data;
    const Dim3 last = workspace_.results.coming_grid.value_or(plan          ? plan->launch->grid.size
                                                              : figure_data ? figure_data->launch().grid.size
                                                                            : Dim3());
    Shape grid{.rank = scene_.grid.rank};
    for (int axis = 0; axis < grid.rank; ++axis)
      grid.size[axis] = as_count(scene_.grid.expressions[axis]).value_or(last[axis]);
    return grid;
  }

  /// As far as the threads of twice the largest data, with the other numbers as they are.
  Count grid_slider_limit(Dim3 grid, int axis) const {
    grid[axis] = 1;
    const Count others = std::max<Count>(saturating_product(grid.volume(), scene_.block.size.volume()), 1);
    return std::clamp<Count>(2 * data_slider_limit(1) / others, 16, scene_.grid.rank == 1 ? max_grid.x : max_grid.y);
  }

  bool shows_expressions() const {
    return workspace_.typing_grid || !(is_rounded_up(scene_.grid) || is_numbers(scene_.grid) || formula_of(scene_));
  }

  MenuItem formula_item(GridFormula formula) const {
    // Where the formulas do not apply, they are shown as they would be for a grid of one axis.
    Scene example = scene_;
    example.grid.rank = 1;
    const auto known = workspace_.results.formula_grids.find(formula);
    const bool has_value = known != workspace_.results.formula_grids.end();
    return {{with_block_values(grid_by(formula, example).expressions[0], scene_.block.size), Font::mono,
             widgets_.theme.ink},
            has_value ? product_text(known->second.size, known->second.rank) : "",
            formulas_apply(scene_)};
  }

  void grid_menu(const Box& box) {
    const auto plain = [&](const char* text) { return MenuItem{{text, Font::sans, widgets_.theme.ink}}; };
    std::vector<MenuItem> items = {plain("round up")};
    for (const GridFormula formula : grid_formulas) items.push_back(formula_item(formula));
    const auto numbers = static_cast<int>(items.size());
    items.insert(items.end(), {plain("numbers"), plain("C++ expression")});
    const std::optional<GridFormula> formula = formula_of(scene_);
    const int current = shows_expressions()       ? numbers + 1
                        : formula                 ? static_cast<int>(*formula) + 1
                        : is_numbers(scene_.grid) ? numbers
                                                  : 0;

    const std::optional<int> chosen = widgets_.menu("grid", box, items[current].label, items, current);
    if (!chosen) return;
    std::erase_if(workspace_.drafts, [](const auto& draft) { return draft.first.starts_with("grid"); });
    workspace_.typing_grid = *chosen > numbers;
    if (*chosen == 0) scene_.grid = {.rank = scene_.grid.rank};
    if (*chosen > 0 && *chosen < numbers) scene_.grid = grid_by(grid_formulas[*chosen - 1], scene_);
    if (*chosen == numbers) scene_.grid = grid_of_numbers(grid_now());
    if (workspace_.typing_grid && is_rounded_up(scene_.grid)) scene_.grid = grid_by(GridFormula::minus_one, scene_);
  }

  void expression_row(int axis, Box row) {
    const Theme& theme = widgets_.theme;
    widgets_.label(row.cut_left(row_name_width / 2), {{axis_name(axis)}, Font::mono, theme.ink});
    const Box value = row.cut_right(64);
    row.right -= 8;
    const bool blamed = is_blamed(Blame::grid, axis);
    if (widgets_.text_field(id_of("grid", axis) + ".expression", row, scene_.grid.expressions[axis], blamed, "round up")
            .active) {
      workspace_.typing_grid = true;
    }
    widgets_.tooltip("C++, with n, width, height, nx, ny, nz, block.x, block.y and block.z");
    if (workspace_.results.plan)
      widgets_.label(value, {grouped(grid_now().size[axis]), Font::mono_bold, theme.accent}, Align::right);
  }

  Widgets& widgets_;
  Workspace& workspace_;
  Scene& scene_;
  Box& box_;
};

}  // namespace

void launch_controls(Widgets& widgets, Workspace& workspace, Box& box) {
  Controls controls(widgets, workspace, box);
  controls.data();
  controls.block();
  controls.grid();
  controls.guard();
}

}  // namespace gridscope::ui
