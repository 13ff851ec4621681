#include "app/launch/guess/index_variables.hpp"

#include "app/base/error.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

using IndexChoice = std::vector<std::size_t>;

std::optional<std::size_t> first_variable(const Program& program, const auto& suits) {
  const auto found = std::ranges::find_if(program.variables, suits, &Variable::computed_from);
  return found == program.variables.end() ? std::nullopt
                                          : std::optional<std::size_t>(found - program.variables.begin());
}

/// Returns a variable for each axis, from x on. Each is made of all that the kernel reads of its axis, and of no other
/// axis.
IndexChoice one_for_each_axis(const Program& program) {
  IndexChoice chosen;
  for (int axis = 0; axis < axes; ++axis) {
    const IndexParts needed = parts_along(axis) & program.parts_read;
    const auto found = first_variable(program, [&](IndexParts parts) { return parts != 0 && parts == needed; });
    if (!found) break;
    chosen.push_back(*found);
  }
  return chosen;
}

IndexChoice named(const Program& program, const std::vector<std::string>& names) {
  if (names.size() > axes) throw Error("There are at most three index variables, one for each axis.");
  std::vector<std::string> known;
  std::ranges::transform(program.variables, std::back_inserter(known), &Variable::name);
  IndexChoice chosen;
  for (const std::string& name : names) {
    chosen.push_back(std::ranges::find(known, name) - known.begin());
    if (chosen.back() < known.size()) continue;
    throw Error("{} has no integer variable called '{}'. It has {}.", program.name, name,
                known.empty() ? "none" : listed(known));
  }
  return chosen;
}

}  // namespace

std::vector<std::size_t> guess_index(const Program& program) {
  if (IndexChoice chosen = one_for_each_axis(program); chosen.size() > 1) return chosen;
  const auto whole =
      first_variable(program, [&](IndexParts parts) { return parts != 0 && parts == program.parts_read; });
  return whole ? IndexChoice{*whole} : IndexChoice();
}

void choose_index(const Program& program, const std::vector<std::string>& names, Launch& launch) {
  const IndexChoice chosen = names.empty() ? guess_index(program) : named(program, names);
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
