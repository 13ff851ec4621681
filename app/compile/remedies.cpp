#include "app/compile/remedies.hpp"

#include <algorithm>

#include "app/base/words.hpp"
#include "app/compile/missing_constants.hpp"
#include "app/source/pasted_text.hpp"

namespace gridscope {
namespace {

using Definitions = decltype(SourceRemedy::definitions);

std::vector<std::string> undefined_names(const CompileError& error) {
  constexpr std::string_view start = "identifier \"";
  constexpr std::string_view end = "\" is undefined";
  std::vector<std::string> names;
  for (const Diagnostic& each : error.diagnostics) {
    if (!each.error || !each.message.starts_with(start) || !each.message.ends_with(end)) continue;
    std::string name = each.message.substr(start.size(), each.message.size() - start.size() - end.size());
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return names;
}

std::string with_definitions(const std::string& source, const Definitions& definitions) {
  std::string lines;
  for (const auto& [name, value] : definitions) lines += fmt::format("#define {} {}\n", name, value);
  return lines + source;
}

/// Returns nothing if the source compiles. Where the kernel is still to be chosen, the first one must compile.
std::optional<CompileError> failure_of(const std::string& source, const std::string& kernel, Compiler& compiler,
                                       const std::stop_token& stop) {
  try {
    try {
      compiler.compile(source, kernel, stop);
    } catch (const NoSuchKernel& choice) {
      compiler.compile(source, choice.kernels.front(), stop);
    }
    return std::nullopt;
  } catch (const CompileError& error) {
    return error;
  }
}

/// Returns the definitions with which `source` compiles, or nothing if there are none.
std::optional<Definitions> definitions_for(const std::string& source, const std::string& kernel,
                                           std::optional<CompileError> failure, Compiler& compiler,
                                           const std::stop_token& stop) {
  // The compiler lists only its first errors, so more names may come to light.
  constexpr int most_rounds = 3;
  Definitions definitions;
  for (int round = 0; failure; ++round) {
    const std::vector<std::string> names = undefined_names(*failure);
    if (names.empty() || round == most_rounds) return std::nullopt;
    const std::size_t known = definitions.size();
    for (const std::string& name : names) {
      // A declaration that lacks a constant may leave its own name undefined too.
      if (const std::optional<Count> value = value_for_missing(name, *compiler.parse(source, stop)))
        definitions.emplace_back(name, *value);
    }
    if (definitions.size() == known) return std::nullopt;
    failure = failure_of(with_definitions(source, definitions), kernel, compiler, stop);
  }
  return definitions;
}

SourceRemedy defining_remedy(const std::string& source, const Definitions& definitions) {
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const auto& [name, value] : definitions) {
    names.push_back(name);
    values.push_back(fmt::format("{} as {}", name, value));
  }
  return {fmt::format("{} {} not defined.", listed(names), agreeing(std::ssize(names), "is", "are")),
          "Define " + listed(values), with_definitions(source, definitions), definitions};
}

}  // namespace

std::optional<SourceRemedy> remedy_for(const std::string& source, const std::string& kernel, const CompileError& error,
                                       Compiler& compiler, const std::stop_token& stop) {
  const std::string plain = cleaned_source(source).text;
  if (const std::optional<Definitions> definitions = definitions_for(plain, kernel, error, compiler, stop)) {
    SourceRemedy remedy = defining_remedy(plain, *definitions);
    // A remark on the whole source names the headers that were not read. One of them may have the real value.
    for (const Diagnostic& each : error.diagnostics) {
      if (!each.error && each.line == 0) remedy.sentence += ' ' + each.message;
    }
    return remedy;
  }

  const std::optional<std::string> bare = without_line_numbers(plain);
  if (!bare) return std::nullopt;
  const std::optional<Definitions> definitions =
      definitions_for(*bare, kernel, failure_of(*bare, kernel, compiler, stop), compiler, stop);
  if (!definitions) return std::nullopt;
  if (definitions->empty()) return SourceRemedy{"The lines start with line numbers.", "Remove the line numbers", *bare};
  SourceRemedy remedy = defining_remedy(*bare, *definitions);
  remedy.sentence = "The lines start with line numbers, and " + remedy.sentence;
  remedy.title = "Remove the line numbers, and d" + remedy.title.substr(1);
  return remedy;
}

}  // namespace gridscope
