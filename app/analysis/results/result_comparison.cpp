#include "app/analysis/results/result_comparison.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"
#include "app/trace/array_bytes.hpp"

namespace gridscope {
namespace {

constexpr Count most_compared_bytes = Count{1} << 26;

/// These are the numbers of some elements after a launch.
class FinalNumbers {
 public:
  FinalNumbers(const Trace& trace, std::size_t array, const Range& elements)
      : type_(trace.launch->arrays[array].element.number), bytes_(bytes_of(trace, array, elements, Moment::after)) {}

  Count size() const { return std::ssize(bytes_) / type_.bytes(); }
  std::uint64_t bits(Count index) const {
    std::uint64_t found = 0;
    std::memcpy(&found, &bytes_[index * type_.bytes()], type_.bytes());
    return found;
  }
  double value(Count index) const { return real_value(bits(index), type_); }

 private:
  NumberType type_;
  std::vector<std::byte> bytes_;
};

/// A sum that nearly cancels keeps the rounding errors of its terms, which are about as large as the other results.
double mean_size_of(const FinalNumbers& numbers, const PackedMarks& marks, Count per_element) {
  double total = 0;
  Count counted_numbers = 0;
  for (Count i = 0; i < numbers.size(); ++i) {
    if (!record::was_written(marks[i / per_element]) || !std::isfinite(numbers.value(i))) continue;
    total += std::abs(numbers.value(i));
    ++counted_numbers;
  }
  return total / static_cast<double>(std::max<Count>(counted_numbers, 1));
}

/// With `is_rounded`, whole results come from real numbers, so a few may fall on the other side of a whole number.
Ranges wrong_elements(const Trace& attempt, const Trace& reference, const ComparedArray& pair, double tolerance,
                      bool is_rounded) {
  constexpr Count numbers_for_each_slip = 20;
  const Array& array = reference.launch->arrays[pair.given];
  if (array.bytes() > most_compared_bytes)
    throw Error("Results are compared up to {} in an array. Choose a smaller size.", bytes_text(most_compared_bytes));
  const FinalNumbers got(attempt, pair.own, {0, array.elements()});
  const FinalNumbers expected(reference, pair.given, {0, array.elements()});
  const PackedMarks& marks = reference.summary->arrays[pair.given].marks;
  const Count per_element = array.element.numbers();
  const bool is_real = array.element.number.is_floating();
  const double mean = is_real ? mean_size_of(expected, marks, per_element) : 0;
  Ranges wrong;
  Ranges slips;
  for (Count i = 0; i < got.size(); ++i) {
    if (got.bits(i) == expected.bits(i)) continue;
    const Count element = i / per_element;
    const double a = got.value(i);
    const double b = expected.value(i);
    const bool is_computed = record::was_written(marks[element]);
    const bool is_close = (std::isnan(a) && std::isnan(b)) ||
                          (std::isfinite(b) && std::abs(a - b) <= tolerance * std::max(std::abs(b), mean));
    if (is_real && is_computed && is_close) continue;
    (!is_real && is_computed && is_rounded && std::abs(a - b) <= 1 ? slips : wrong).add({element, element + 1});
  }
  if (!wrong.empty() || slips.total() > 1 + got.size() / numbers_for_each_slip) wrong.add(slips);
  return wrong;
}

bool is_written(const Trace& trace, std::size_t array, Count element) {
  return record::was_written(trace.mark_of(array, element));
}

}  // namespace

const ComparedArray* ResultComparison::first_wrong() const {
  for (const bool is_result : {false, true}) {
    const auto found = std::ranges::find_if(
        arrays, [&](const ComparedArray& each) { return each.is_result == is_result && !each.wrong.empty(); });
    if (found != arrays.end()) return &*found;
  }
  return nullptr;
}

ResultComparison compare_results(const Trace& attempt, const Trace& reference, const Report& reference_report) {
  ResultComparison comparison{reference};
  const Reference held = attempt.launch->reference.value_or(Reference());
  const bool is_rounded = held.tolerance > 0 && reference_report.traffic.value_or(LaunchTraffic()).flops > 0;
  for (const auto& [own, given] : held.arrays) {
    const Array& array = reference.launch->arrays[given];
    const ArrayCounts& counts = reference_report.counts.arrays[given];
    const bool is_listed = std::ranges::count(held.results, array.name) > 0;
    if (counts.written.count > 0 && !held.results.empty() && !is_listed) continue;
    ComparedArray pair{own, given, counts.written.count > 0 || is_listed || !array.unset.empty()};
    pair.is_input = !pair.is_result || (counts.read > 0 && counts.stored > 0 && array.unset.empty());
    if (array.space == record::Space::global)
      pair.wrong = wrong_elements(attempt, reference, pair, held.tolerance, is_rounded);
    for (const Range& stretch : pair.wrong.stretches()) {
      for (Count element = stretch.begin; element < stretch.end; ++element)
        pair.unwritten += is_written(attempt, own, element) ? 0 : 1;
    }
    comparison.arrays.push_back(std::move(pair));
  }
  return comparison;
}

std::string result_text(const Trace& trace, std::size_t array, Count element, const Trace& other,
                        std::size_t other_array) {
  constexpr Count most_numbers = 4;
  const NumberType type = trace.launch->arrays[array].element.number;
  const FinalNumbers own(trace, array, {element, element + 1});
  const FinalNumbers others(other, other_array, {element, element + 1});
  std::vector<std::string> parts;
  for (Count i = 0; i < std::min(own.size(), most_numbers); ++i) {
    const std::string text = value_text(own.bits(i), type);
    const bool looks_equal = own.bits(i) != others.bits(i) && text == value_text(others.bits(i), type);
    parts.push_back(looks_equal ? fmt::format("{:.{}g}", own.value(i), type.bits == 64 ? 17 : 9) : text);
  }
  return own.size() == 1 ? parts.front() : fmt::format("({})", fmt::join(parts, ", "));
}

Headline results_headline(const Trace& attempt, const ResultComparison& comparison) {
  const ComparedArray* pair = comparison.first_wrong();
  if (pair == nullptr) return {{{"All results are right", Tone::block}, {" at this size"}}};
  const Array& array = attempt.launch->arrays[pair->own];
  const Count wrong = pair->wrong.total();
  const Count first = pair->wrong.stretches().front().begin;
  const std::string name = element_name(array, first);
  const std::string subject =
      array.elements() == 1 ? name
      : wrong == array.elements() && wrong > 2
          ? fmt::format("All {} of {}", counted(wrong, "element"), array.name)
          : fmt::format("{} of the {} of {}", grouped(wrong), counted(array.elements(), "element"), array.name);
  const std::string got = result_text(attempt, pair->own, first, comparison.reference, pair->given);
  const std::string expected = result_text(comparison.reference, pair->given, first, attempt, pair->own);
  const std::string verb(agreeing(wrong, " is ", " are "));
  if (!pair->is_result)
    return {{{subject, Tone::illegal}, {fmt::format("{}changed, but {} is an input", verb, array.name)}},
            fmt::format("{} was {}, and is now {}.", name, expected, got)};
  const bool is_unwritten = pair->unwritten == wrong;
  const std::string detail = !is_written(attempt, pair->own, first) ? fmt::format("{} should be {}.", name, expected)
                             : is_written(comparison.reference, pair->given, first)
                                 ? fmt::format("{} is {}, and should be {}.", name, got, expected)
                                 : fmt::format("{} is {}, and should be left as it was.", name, got);
  return {
      {{subject, is_unwritten ? Tone::unwritten : Tone::illegal}, {verb + (is_unwritten ? "never written" : "wrong")}},
      detail};
}

}  // namespace gridscope
