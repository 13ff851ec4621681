#pragma once

// These functions take times, and print the table of figures beside their targets.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "app/platform/files.hpp"
#include "app/scene/scene.hpp"

namespace gridscope::bench {

double milliseconds(const std::function<void()>& work);
double median(std::vector<double> values);
/// `work` is told which round it is.
double median_milliseconds(int rounds, const std::function<void(int)>& work);

/// Each call prints a row at once. `basis` gives what was measured.
class Table {
 public:
  void at_most(std::string_view name, double value, double target, std::string_view unit, std::string_view basis = "");
  void at_least(std::string_view name, double value, double target, std::string_view unit, std::string_view basis = "");
  /// Prints a figure that has no target.
  static void state(std::string_view name, double value, std::string_view unit, std::string_view basis = "");
  static void skip(std::string_view name, std::string_view reason);

  bool all_met() const { return all_met_; }

 private:
  bool all_met_ = true;
};

/// Returns the built-in kernel for these shapes, under a grid that covers the data.
Scene scene_for(const Shape& data, const Shape& block, bool guarded = true);
/// Returns the path of one of the benchmarks' kernels in the build tree.
std::string kernel_path(std::string_view name);

/// Runs a program to its end, and returns its stdout. Throws if it is missing or fails.
std::string output_of(const std::vector<std::string>& command);

}  // namespace gridscope::bench
