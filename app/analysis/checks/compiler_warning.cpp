#include <fmt/format.h>

#include "app/analysis/findings.hpp"
#include "app/base/words.hpp"

namespace gridscope {

std::optional<Finding> finding_of(const Diagnostic& warning) {
  struct Known {
    std::string_view words;
    std::string_view cause;
  };
  static constexpr std::string_view device_variable =
      "Host code has a copy of its own. Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol.";
  static constexpr auto harmful = std::to_array<Known>({
      {"cannot be directly read in a host function", device_variable},
      {"cannot be directly written in a host function", device_variable},
      {"is used before its value is set", "A variable does not start at zero."},
      {"subscript out of range", "The index is past the end of the array."},
      {"where \"==\" may have been intended", "A single = assigns the value, and does not compare it."},
      {"integer operation result is out of range", "The numbers are too large for an int."},
      {"shift count is too large", "The number that is shifted has too few bits."},
      {"returning pointer to local variable", "The variable is gone when the function has returned."},
      {"too few arguments for format", "Each % in the format needs an argument."},
      {"the format string requires additional arguments", "Each % in the format needs an argument."},
      {R"(expected type "int" but argument has type "double")", "A float needs %f."},
      {R"(expected type "double" but argument has type "int")", "An int needs %d."},
  });
  const auto* known = std::ranges::find_if(
      harmful, [&](const Known& each) { return warning.message.find(each.words) != std::string::npos; });
  if (warning.error || warning.line == 0 || known == harmful.end()) return std::nullopt;
  return Finding{.kind = FindingKind::compiler_warning,
                 .message = fmt::format("The compiler warns: {}.", warning.message),
                 .line = warning.line,
                 .cause = std::string(known->cause)};
}

void check_compiler_warnings(const CheckInput& input, Findings& findings) {
  const std::vector<Instruction>& code = input.program().code.instructions;
  for (const Diagnostic& warning : input.program().warnings) {
    // The warning may be about another kernel of the source.
    const std::optional<Finding> finding = finding_of(warning);
    if (finding && std::ranges::count(code, warning.line, &Instruction::line) > 0 &&
        std::ranges::count(findings, warning.line, &Finding::line) == 0)
      findings.push_back(*finding);
  }
}

}  // namespace gridscope
