#include "app/launch/index_variables.hpp"

#include "app/base/error.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

using Choice = std::vector<std::size_t>;

std::optional<std::size_t> first_variable(const Program& program, const auto& suits) {
  const auto found = std::ranges::find_if(program.variables, suits, &Variable::computed_from);
  return found == program.variables.end() ? std::nullopt
                                          : std::optional<std::size_t>(found - program.variables.begin());
}

/// A variable for each axis, from x on, that is made of that axis alone.
Choice one_for_each_axis(const Program& program, IndexParts needed) {
  Choice chosen;
  for (int axis = 0; axis < axes; ++axis) {
    const auto found = first_variable(program, [&](IndexParts parts) { return parts == (parts_along(axis) & needed); });
    if (!found) break;
    chosen.push_back(*found);
  }
  return chosen;
}

Choice guess(const Program& program) {
  if (Choice chosen = one_for_each_axis(program, any_thread_idx | any_block_idx); !chosen.empty()) return chosen;
  const auto mixed = first_variable(
      program, [](IndexParts parts) { return (parts & any_thread_idx) != 0 && (parts & any_block_idx) != 0; });
  return mixed ? Choice{*mixed} : one_for_each_axis(program, any_thread_idx);
}

Choice named(const Program& program, const std::vector<std::string>& names) {
  if (names.size() > axes) throw Error("There are at most three index variables, one for each axis.");
  std::vector<std::string> known;
  std::ranges::transform(program.variables, std::back_inserter(known), &Variable::name);
  Choice chosen;
  for (const std::string& name : names) {
    chosen.push_back(std::ranges::find(known, name) - known.begin());
    if (chosen.back() < known.size()) continue;
    throw Error("{} has no integer variable called '{}'. It has {}.", program.name, name,
                known.empty() ? "none" : listed(known));
  }
  return chosen;
}

}  // namespace

void choose_index(const Program& program, const std::vector<std::string>& names, Launch& launch) {
  const Choice chosen = names.empty() ? guess(program) : named(program, names);
  IndexParts all = 0;
  for (const std::size_t variable : chosen) {
    // A lone index runs over all of the data.
    const auto axis = static_cast<int>(launch.index.size());
    launch.index.push_back({variable, chosen.size() == 1 ? launch.data.size.volume() : launch.data.size[axis]});
    all |= program.variables[variable].computed_from;
  }
  if (chosen.size() == 1) launch.global_index = chosen.front();
  if (chosen.size() > 1)
    launch.global_index = first_variable(program, [&](IndexParts parts) { return (parts & all) == all; });
}

}  // namespace gridscope
