#include "app/marking/matrix_sides.hpp"

#include "app/base/words.hpp"

namespace gridscope {
namespace {

/// These are the names of an array, of its columns and of its rows.
struct MatrixNames {
  std::string array;
  std::array<std::string, 2> sides;
};

bool names_side(std::string_view scalar, std::string_view array, int axis) {
  std::string rest = lower_case(scalar);
  std::erase(rest, '_');
  if (rest.starts_with("num")) rest.erase(0, 3);
  const std::string name = lower_case(array);
  return std::ranges::any_of(axis == 0 ? std::array{"columns", "cols", "width"} : std::array{"rows", "row", "height"},
                             [&](const char* word) { return rest == name + word || rest == word + name; });
}

std::vector<MatrixNames> matrices_of(const Program& program) {
  std::vector<MatrixNames> matrices;
  for (const Parameter& array : program.parameters) {
    if (!array.element) continue;
    MatrixNames& names = matrices.emplace_back(array.name);
    for (const int axis : {0, 1}) {
      const auto side = std::ranges::find_if(program.parameters, [&](const Parameter& each) {
        return !each.element && names_side(each.name, array.name, axis);
      });
      if (side == program.parameters.end()) return {};
      names.sides[axis] = side->name;
    }
  }
  return matrices;
}

/// Each digit of `choice`, in base 3, picks the size of one side.
Scene with_sides(Scene scene, const std::vector<MatrixNames>& matrices, int choice,
                 const std::array<std::string, 3>& sizes) {
  for (const auto& [array, sides] : matrices) {
    for (const std::string& side : sides) scene.guesses.scalars[side] = sizes[std::exchange(choice, choice / 3) % 3];
    scene.guesses.array_sizes[array] = fmt::format("{{{}}},{{{}}}", sides[0], sides[1]);
  }
  return scene;
}

}  // namespace

std::optional<Scene> with_matrix_sides(const Scene& scene, const Program& program,
                                       const std::function<bool(const Scene&)>& uses_all) {
  const std::vector<MatrixNames> matrices = matrices_of(program);
  if (matrices.empty() || matrices.size() > 3 || scene.data.rank != 2) return std::nullopt;
  // These are primes, so an array's length tells its sides. Numbers need no compiling.
  Scene trial = scene;
  trial.data.size = {5, 7};
  int choices = 1;
  for (std::size_t i = 1; i < matrices.size(); ++i) choices *= 9;
  // The last matrix is the result, which has the data's own width and height.
  const int result = (1 + 2 * 3) * choices;
  for (int choice = result; choice < result + choices; ++choice) {
    if (uses_all(with_sides(trial, matrices, choice, {"11", "5", "7"})))
      return with_sides(scene, matrices, choice, {std::string(third_size), "nx", "ny"});
  }
  return std::nullopt;
}

}  // namespace gridscope
