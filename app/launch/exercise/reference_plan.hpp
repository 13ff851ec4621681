#pragma once

#include "app/launch/plan.hpp"
#include "app/scene/exercise.hpp"

namespace gridscope {

std::shared_ptr<const Program> reference_program(const Exercise& exercise, Compiler& compiler,
                                                 const std::stop_token& stop = {});

/// Plans the reference for data of this size. Its random real numbers are multiples of a power of two, so that short
/// sums of them are exact in any order.
Plan plan_reference(const Exercise& exercise, const Shape& data, Compiler& compiler, const std::stop_token& stop = {});

/// No two sizes of this data are equal, so an argument's value tells which it stands for.
constexpr Shape lopsided_data(int rank) { return {{37, rank > 1 ? 41 : 1, rank > 2 ? 43 : 1}, rank}; }
/// Returns the name of the data's size that has this value, or else the number.
std::string size_expression(Count value, const Shape& data);

}  // namespace gridscope
