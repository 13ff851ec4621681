// gridscope-mutate [EXERCISE...]: makes each usual slip in the references, and prints the kernels that still pass.

#include <iostream>

#include "app/base/parallel.hpp"
#include "app/base/words.hpp"
#include "app/cli/options.hpp"
#include "app/compile/program_cache.hpp"
#include "app/marking/mark.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/sizes.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

/// The first of each pair becomes the second.
constexpr auto slips = std::to_array<std::pair<std::string_view, std::string_view>>({{"+", "-"},
                                                                                     {"-", "+"},
                                                                                     {"*", "+"},
                                                                                     {"/", "*"},
                                                                                     {"%", "/"},
                                                                                     {"+=", "="},
                                                                                     {"+=", "-="},
                                                                                     {"*=", "+="},
                                                                                     {"<", "<="},
                                                                                     {"<=", "<"},
                                                                                     {">", ">="},
                                                                                     {">=", ">"},
                                                                                     {"==", "!="},
                                                                                     {"&&", "||"},
                                                                                     {"||", "&&"},
                                                                                     {"fmaxf", "fminf"},
                                                                                     {"max", "min"},
                                                                                     {"INT_MIN", "0"},
                                                                                     {"threadIdx.x", "threadIdx.y"},
                                                                                     {"threadIdx.y", "threadIdx.x"},
                                                                                     {"threadIdx.z", "threadIdx.y"},
                                                                                     {"blockIdx.x", "blockIdx.y"},
                                                                                     {"blockIdx.y", "blockIdx.x"},
                                                                                     {"blockIdx.z", "0"},
                                                                                     {"blockDim.x", "gridDim.x"},
                                                                                     {"blockDim.y", "blockDim.x"},
                                                                                     {"blockDim.z", "blockDim.x"},
                                                                                     {"gridDim.x", "1"},
                                                                                     {"width", "height"},
                                                                                     {"height", "width"},
                                                                                     {"x", "y"},
                                                                                     {"y", "x"},
                                                                                     {"tx", "ty"},
                                                                                     {"ty", "tx"},
                                                                                     {"u", "v"},
                                                                                     {"nx", "ny"},
                                                                                     {"ny", "nz"},
                                                                                     {"nz", "nx"},
                                                                                     {"m", "k"},
                                                                                     {"k", "n"},
                                                                                     {"n", "(n - 1)"},
                                                                                     {"i", "(i + 1)"},
                                                                                     {"t", "(t + 1)"}});

struct Mutant {
  int line;
  std::string source;
};

std::vector<Mutant> mutants_of(const std::string& source) {
  const std::vector<CppToken> tokens = cpp_tokens_without_comments(source);
  std::vector<Mutant> mutants;
  const auto replace = [&](std::size_t first, std::size_t last, std::string_view text) {
    const auto begin = tokens[first].text.data() - source.data();
    const auto end = tokens[last].text.data() + tokens[last].text.size() - source.data();
    mutants.push_back({tokens[first].line, std::string(source).replace(begin, end - begin, text)});
  };
  for (std::size_t i = std::ranges::find(tokens, "{", &CppToken::text) - tokens.begin(); i < tokens.size(); ++i) {
    const std::string_view text = tokens[i].text;
    const bool is_declared = is_any_of(text_at(tokens, i - 1), {"int", "float", "char"});
    for (const auto& [from, to] : slips) {
      if (text == from && !is_declared) replace(i, i, to);
    }
    if (const std::optional<Count> number = as_count(text)) {
      replace(i, i, std::to_string(*number + 1));
      replace(i, i, fmt::format("({})", *number - 1));
    }
    const std::size_t closing = text_at(tokens, i + 1) == "(" ? closing_bracket(tokens, i + 1).value_or(i) : i;
    if (text == "__syncthreads") replace(i, closing, "");
    if (text == "if") replace(i, closing, text_at(tokens, closing + 1) == "return" ? "if (false)" : "if (true)");
    if (text == "atomicAdd") replace(i, i, "[](auto* sum, auto term) { *sum += term; }");
  }
  return mutants;
}

void mutate(const std::vector<std::string>& names) {
  ProgramCache programs;
  Count all = 0;
  Count survivors = 0;
  for (const std::string& name : names) {
    AnswerKey key(load_lesson(name).exercise, programs);
    const std::vector<Mutant> mutants = mutants_of(key.exercise()->reference.source);
    std::vector<Mark> marks(mutants.size());
    in_parallel(std::ssize(mutants), 1,
                [&](int, Count each, Count) { marks[each] = mark_attempt(key, mutants[each].source, programs); });
    for (std::size_t i = 0; i < mutants.size(); ++i) {
      all += marks[i].mistake == "Does not compile" ? 0 : 1;
      survivors += marks[i].passed ? 1 : 0;
      if (marks[i].passed)
        std::cout << fmt::format("{}:{}: {}", name, mutants[i].line,
                                 trimmed(lines_of(mutants[i].source)[mutants[i].line - 1]))
                  << '\n';
    }
  }
  std::cout << fmt::format("{} of the {} that compile pass.\n", survivors, counted(all, "mutant"));
}

}  // namespace
}  // namespace gridscope

int main(int argc, char** argv) {
  using namespace gridscope;
  return exit_status_of([&] {
    mutate(argc > 1 ? std::vector<std::string>(argv + 1, argv + argc)
                    : std::vector<std::string>(exercise_names.begin(), exercise_names.end()));
    return exit_ok;
  });
}
