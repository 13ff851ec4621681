// A comment, a blank line, a renamed local or an unused declaration never changes a count or a verdict.

#include <gmock/gmock.h>

#include <random>

#include "app/base/words.hpp"
#include "app/compile/parse_source.hpp"
#include "app/compile/program_cache.hpp"
#include "app/pipeline/runner.hpp"
#include "app/platform/files.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/source/statement_edits.hpp"

namespace gridscope::testing {
namespace {

template <std::size_t count>
std::string one_of(const std::array<const char*, count>& choices, std::mt19937& random) {
  return choices[random() % count];
}

/// Each comment holds something that a search of the raw text would take for code.
std::string with_comments(const Syntax& syntax, std::mt19937& random) {
  constexpr std::array comments = {" /* blockDim.y threadIdx.y blockIdx.z */ ",
                                   " /* float2 float4 alignas(16) */ ",
                                   " /* if (i <= n) { */ ",
                                   " /* }; \" ' */ ",
                                   " /* atomicAdd(&out[0], 1); */ ",
                                   " /* __global__ void other() {} __shared__ int s[9]; */ ",
                                   " /* k<<<1, 7>>>(); */ "};
  constexpr std::array line_ends = {"\n", "\n\n\n\n\n\n\n\n\n\n", " // += blockDim.x) caf\xE9\n", " // int main() {\n",
                                    "\n/*\n#define N 3\n*/\n"};
  std::vector<TextEdit> edits;
  for (const TextRange token : syntax.tokens) {
    const auto holds = [&](const Directive& directive) { return directive.range.contains(token.begin); };
    if (std::ranges::any_of(syntax.outline.directives, holds)) continue;
    if (random() % 6 == 0) edits.push_back({{token.end, token.end}, one_of(comments, random)});
    if (syntax.text[token.end] == '\n' && random() % 2 == 0)
      edits.push_back({{token.end, token.end}, one_of(line_ends, random)});
  }
  return edited(syntax.text, std::move(edits));
}

/// The new names are those that gridscope gives a meaning in a parameter, or that other kernels use.
std::string with_locals_renamed(const Syntax& syntax, std::mt19937& random) {
  std::vector<std::string> names = {"height", "depth", "row",        "col",     "cols",
                                    "len",    "tid",   "blockDim_y", "float2s", "threadIdx_y"};
  std::erase_if(names, [&](const std::string& name) { return syntax.has_token(syntax.whole(), name); });
  std::ranges::shuffle(names, random);
  std::vector<TextEdit> edits;
  for (const Node& variable : syntax.nodes) {
    if (variable.kind != Node::Kind::variable || variable.parent() == nullptr || variable.head.empty()) continue;
    const Node* scope =
        variable.parent()->kind == Node::Kind::statement ? variable.parent()->parent() : variable.parent();
    const std::string name = names.empty() ? fmt::format("local{}", edits.size()) : names.back();
    std::vector<TextEdit> own = {{variable.head, name}};
    bool is_safe = true;
    for (const Node& use : std::span(&variable + 1, scope->subtree().data() + scope->size)) {
      if (use.is(Node::Kind::name, variable.name)) own.push_back({use.range, name});
      const bool is_hidden = use.is(Node::Kind::name, variable.name) && use.range.in(syntax.text) != variable.name;
      is_safe = is_safe && !is_hidden && !use.is(Node::Kind::variable, variable.name) &&
                (use.kind != Node::Kind::unparsed || !syntax.has_token(use.range, variable.name));
    }
    if (!is_safe) continue;
    edits.insert(edits.end(), own.begin(), own.end());
    if (!names.empty()) names.pop_back();
  }
  return edited(syntax.text, std::move(edits));
}

std::string with_unused_declarations(const Syntax& syntax, std::mt19937& random) {
  constexpr std::array globals = {
      "struct alignas(16) Unused { float a, b, c, d; };", "typedef float2 UnusedPair;",
      "__device__ int unused_row() { return blockIdx.y * blockDim.y + threadIdx.y; }",
      "__device__ void unused_sum(int* out, int* sum) { atomicAdd(out, 1); atomicAdd(sum, 1); }",
      "__constant__ float4 unused_table[2] = {};"};
  constexpr std::array locals = {"float2 unused;",
                                 "int unused = blockIdx.y * blockDim.y + threadIdx.y;",
                                 "int unused = blockIdx.x * blockDim.x + threadIdx.x + 7;",
                                 "struct alignas(8) Unused {};",
                                 "bool unused = threadIdx.x < 5;",
                                 "unsigned unused = threadIdx.z;"};
  std::vector<TextEdit> edits = {{{}, one_of(globals, random) + "\n"}};
  for (const Node& body : syntax.nodes) {
    if (body.kind == Node::Kind::block && body.is_written && body.parent()->kind == Node::Kind::function)
      edits.push_back({{body.range.begin + 1, body.range.begin + 1}, "\n" + one_of(locals, random) + "\n"});
  }
  return edited(syntax.text, std::move(edits));
}

/// Describes each kernel's launch, counts and findings, without names or lines.
std::string counts_and_verdicts(Scene scene) {
  ProgramCache programs;
  Runner runner(EngineChoice::cpu);
  std::vector<std::string> kernels;
  std::string text;
  for (std::size_t i = 0; i == 0 || i < kernels.size(); ++i) {
    if (i > 0) scene.kernel = kernels[i];
    try {
      const Plan plan = plan_launch(as_edited(scene, programs, {}, &kernels), programs);
      text += fmt::format("{}<<<{}, {}>>> on {}\n", plan.program->name, compact(plan.launch->grid.size, axes),
                          compact(plan.launch->block.size, axes), compact(plan.launch->data.size, axes));
      if (plan.refusal) continue;
      const Report report = runner.run(plan, {.count_accesses = true}).report;
      for (const ThreadTest test : {is_active, is_filtered, is_illegal, is_out_of_bounds})
        text += fmt::format("{} threads, ", report.counts.threads(test).count);
      text += fmt::format("{} divergent warps\n", report.counts.divergent_warps);
      for (const ArrayCounts& array : report.counts.arrays) {
        // An unused struct gives the kernel local memory that nothing touches.
        if (array.touched())
          text += fmt::format("{} read, {} written, {} often\n", array.read, array.written.count,
                              array.multi_written.count);
      }
      for (const AccessRow& row : report.accesses.value())
        text += fmt::format("{} requests cost {}\n", row.requests(), row.cost());
      for (const Finding& finding : report.findings) {
        text += fmt::format("{} {} {}, {} cause, {} remedies\n", name_of(finding.severity), finding.kind, finding.count,
                            finding.cause.empty() ? "no" : "a", finding.remedies.size());
      }
    } catch (const Error&) {
      text += "refused\n";
    }
  }
  return text;
}

std::vector<std::string> lessons_and_cases() {
  std::vector<std::string> all(lesson_names.begin(), lesson_names.end());
  for (const char* folder : {GRIDSCOPE_TESTS "/cli/programs", GRIDSCOPE_TESTS "/source/cases"}) {
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
      if (is_source_file(file)) all.push_back(file.string());
    }
  }
  std::ranges::sort(all);
  return all;
}

using Invariance = ::testing::TestWithParam<std::string>;

TEST_P(Invariance, UnderCommentsRenamingAndUnusedDeclarations) {
  ProgramCache programs;
  Scene scene = is_source_file(GetParam()) ? document_of_source(GetParam()).scene
                                           : plan_launch(load_lesson(GetParam()), programs).scene;
  if (!scene.guarded) scene.source = without_check(*parse_source(scene.source), scene.guard).value();
  scene.guarded = true;
  const std::string expected = counts_and_verdicts(scene);
  const char* rounds = std::getenv("GRIDSCOPE_INVARIANCE_ROUNDS");
  for (int seed = 0; seed < (rounds == nullptr ? 1 : std::stoi(rounds)); ++seed) {
    std::mt19937 random(scene.source.size() + seed);
    Scene changed = scene;
    for (const auto change : {with_locals_renamed, with_unused_declarations, with_comments})
      changed.source = change(*parse_source(changed.source), random);
    ASSERT_EQ(counts_and_verdicts(changed), expected) << changed.source;
  }
}

INSTANTIATE_TEST_SUITE_P(Of, Invariance, ::testing::ValuesIn(lessons_and_cases()), [](const auto& each) {
  std::string name = std::filesystem::path(each.param).filename().string();
  std::ranges::replace_if(name, [](char c) { return c == '-' || c == '.'; }, '_');
  return name;
});

}  // namespace
}  // namespace gridscope::testing
