#pragma once

#include "app/analysis/report.hpp"
#include "app/scene/exercise.hpp"

namespace gridscope {

/// The report must have its accesses counted. The loads are the mean for each thread that is not filtered.
Costs costs_of(const Trace& trace, const Report& report);

/// Returns text such as "2.5 global loads for each thread".
std::string cost_text(Cost cost, double amount);

}  // namespace gridscope
