// These functions hold the arrays of an attempt against those of the reference.
#pragma once

#include "app/analysis/report.hpp"

namespace gridscope {

struct ComparedArray {
  /// These are positions in the attempt's and the reference's arrays.
  std::size_t own;
  std::size_t given;
  /// The reference writes a result, and must leave any other array as it is.
  bool is_result = false;
  /// The reference reads what the array holds before the launch.
  bool is_input = false;
  Ranges wrong;
  /// This many of the wrong elements were never written.
  Count unwritten = 0;
};

struct ResultComparison {
  Trace reference;
  std::vector<ComparedArray> arrays;

  /// A changed input goes ahead of a wrong result. Returns null if all is right.
  const ComparedArray* first_wrong() const;
};

/// The attempt's launch must have a reference, and the report must have its traffic. Throws for very large arrays.
ResultComparison compare_results(const Trace& attempt, const Trace& reference, const Report& reference_report);

/// Returns an element's numbers after the launch, with enough digits to tell them from `other` if they differ.
std::string result_text(const Trace& trace, std::size_t array, Count element, const Trace& other,
                        std::size_t other_array);

/// The title counts the wrong elements, and the detail gives the first.
Headline results_headline(const Trace& attempt, const ResultComparison& comparison);

}  // namespace gridscope
