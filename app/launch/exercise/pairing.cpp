#include "app/launch/exercise/pairing.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "app/base/words.hpp"
#include "app/launch/guess/usual_values.hpp"

namespace gridscope {
namespace {

using Positions = std::vector<std::size_t>;

bool is_like(const ElementType& a, const ElementType& b) {
  return a.bytes == b.bytes && a.number.bits == b.number.bits && a.number.is_floating() == b.number.is_floating();
}

bool is_like(const Parameter& a, const Parameter& b) {
  if (a.element || b.element) return a.element && b.element && is_like(*a.element, *b.element);
  return a.type.is_floating() == b.type.is_floating();
}

std::string described(const Program& program) {
  std::vector<std::string> parts;
  parts.reserve(program.parameters.size());
  for (const Parameter& each : program.parameters) {
    const std::string number = !each.type.is_floating() ? "int" : each.type.bits == 64 ? "double" : "float";
    parts.push_back(fmt::format("{} {}", each.element ? each.element->name + "*" : number, each.name));
  }
  return fmt::format("({})", fmt::join(parts, ", "));
}

Positions positions_of(const Program& program, bool pointers) {
  Positions positions;
  for (std::size_t i = 0; i < program.parameters.size(); ++i) {
    if (program.parameters[i].element.has_value() == pointers) positions.push_back(i);
  }
  return positions;
}

/// Two names mean the same if they differ only in case, or stand for the same size, as `cols` and `width` do.
bool means_the_same(const Parameter& a, const Parameter& b) {
  constexpr Shape lopsided{{2, 3, 5}, axes};
  const std::optional<Count> size = a.element ? std::nullopt : size_named(a.name, lopsided);
  return lower_case(a.name) == lower_case(b.name) || (size && size == size_named(b.name, lopsided));
}

/// Gives each of `own` the first of `left` that is like it and suits it. Returns nothing unless all get one.
std::optional<Positions> matched(const Program& attempt, const Positions& own, const Program& reference, Positions left,
                                 bool (*suits)(const Parameter&, const Parameter&)) {
  Positions pairs;
  for (const std::size_t each : own) {
    const auto found = std::ranges::find_if(left, [&](std::size_t other) {
      const Parameter& parameter = attempt.parameters[each];
      return is_like(parameter, reference.parameters[other]) && suits(parameter, reference.parameters[other]);
    });
    if (found == left.end()) return std::nullopt;
    pairs.push_back(*found);
    left.erase(found);
  }
  return left.empty() ? std::optional(pairs) : std::nullopt;
}

Positions filled_constants(const Launch& launch) {
  Positions positions;
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    if (launch.arrays[i].users && launch.arrays[i].space == record::Space::constant) positions.push_back(i);
  }
  return positions;
}

}  // namespace

std::vector<std::size_t> paired_parameters(const Program& attempt, const Program& reference, LaunchedBy launched_by) {
  Positions pairs(attempt.parameters.size());
  std::iota(pairs.begin(), pairs.end(), 0);
  const auto alike = [](const Parameter& a, const Parameter& b) { return is_like(a, b); };
  // Where the task has set the list of parameters, a launch passes them by their places.
  if (launched_by != LaunchedBy::either && std::ranges::equal(attempt.parameters, reference.parameters, alike))
    return pairs;
  for (const bool pointers : {true, false}) {
    const Positions own = positions_of(attempt, pointers);
    const Positions others = positions_of(reference, pointers);
    std::optional<Positions> found = matched(attempt, own, reference, others, means_the_same);
    if (!found) found = matched(attempt, own, reference, others, alike);
    if (!found)
      throw Error("{} takes {}, and the exercise passes {}.", attempt.name, described(attempt), described(reference));
    for (std::size_t i = 0; i < own.size(); ++i) pairs[own[i]] = (*found)[i];
  }
  return pairs;
}

std::map<std::size_t, std::size_t> paired_constants(const Launch& attempt, const Launch& reference) {
  std::map<std::size_t, std::size_t> pairs;
  Positions left = filled_constants(attempt);
  for (const std::size_t position : filled_constants(reference)) {
    const Array& wanted = reference.arrays[position];
    // A constant with an initialiser is part of the solution, and no input.
    if (wanted.has_initialiser) continue;
    const auto fits = [&](std::size_t own) {
      return is_like(attempt.arrays[own].element, wanted.element) && attempt.arrays[own].bytes() == wanted.bytes();
    };
    auto found = std::ranges::find_if(
        left, [&](std::size_t own) { return fits(own) && attempt.arrays[own].name == wanted.name; });
    if (found == left.end()) found = std::ranges::find_if(left, fits);
    if (found == left.end()) continue;
    pairs[*found] = position;
    left.erase(found);
  }
  return pairs;
}

}  // namespace gridscope
