#include <fmt/ranges.h>

#include <set>

#include "app/compile/compile_program.hpp"
#include "app/compile/ptx/syntax.hpp"
#include "app/program/opcodes.hpp"
#include "tests/engine/instructions/cases.hpp"
#include "tests/support/engines.hpp"

namespace gridscope::testing::instructions {
namespace {

constexpr std::array families = {integer_cases,    bit_cases,    real_cases,    comparison_cases,
                                 conversion_cases, memory_cases, control_cases, syntax_cases};
constexpr std::size_t words_per_case = 3;

/// Returns one kernel with a block for each case, which has three 64-bit words of the array and leaves its result in
/// the first.
std::string module_text(const std::vector<Case>& cases) {
  std::string text = R"(.version 9.0
.target sm_75
.address_size 64
.visible .entry all(.param .u64 data) {
.reg .b64 %m, %d, %e, %da, %db, %dc; .reg .b32 %r, %t, %ra, %rb, %rc; .reg .b16 %ha, %hb; .reg .b8 %b<4>;
.reg .pred %p, %q, %s; .shared .b32 tile; .local .b32 depot;
ld.param.u64 %m, [data]; mov.u32 %t, %ctaid.x; mad.wide.u32 %m, %t, 24, %m;
ld.u64 %da, [%m]; ld.u64 %db, [%m+8]; ld.u64 %dc, [%m+16]; setp.ne.b64 %q, %dc, 0;
cvt.u32.u64 %ra, %da; cvt.u32.u64 %rb, %db; cvt.u32.u64 %rc, %dc; cvt.u16.u64 %ha, %da; cvt.u16.u64 %hb, %db;
)";
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto sets = [&](std::string_view reg) { return cases[i].code.find(reg) != std::string_view::npos; };
    const char* const widening = sets("%p,") ? "selp.u64 %d, 1, 0, %p;" : sets("%d,") ? "" : "cvt.u64.u32 %d, %r;";
    text += fmt::format("setp.ne.u32 %s, %t, {0}; @%s bra $not{0};\n{1}; {2} st.u64 [%m], %d; ret;\n$not{0}:\n", i,
                        cases[i].code, widening);
  }
  return text + "ret;\n}\n";
}

using Instructions = OnEngine;

TEST_P(Instructions, GiveWhatThePtxIsaSays) {
  for (const auto family : families) {
    const std::vector<Case> cases = family();
    std::vector<Bits> words;
    for (const Case& each : cases) words.insert(words.end(), each.inputs.begin(), each.inputs.end());
    run_in_place(program_from_ptx(module_text(cases), "", ""), std::ssize(cases), 1,
                 std::as_writable_bytes(std::span(words)));
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const Bits result = words[i * words_per_case];
      EXPECT_LE(std::max(result, cases[i].expected) - std::min(result, cases[i].expected), cases[i].tolerance)
          << fmt::format("{} on {::#x} gave {:#x}, not {:#x}", cases[i].code, cases[i].inputs, result,
                         cases[i].expected);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, Instructions, all_engines(), OnEngine::name);

TEST(InstructionCases, CoverEveryOpcode) {
  std::set<std::string_view> untested = known_opcodes();
  for (const auto family : families) {
    for (const Case& each : family()) {
      const ptx::Module module = ptx::read_module(fmt::format(".entry one {{ {}; }}", each.code));
      for (const ptx::Statement& statement : module.functions.at(0).body) {
        if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) untested.erase(instruction->opcode());
      }
    }
  }
  EXPECT_EQ(untested, std::set<std::string_view>());
}

TEST(InstructionCases, AreAcceptedByPtxasAsWrittenAndAsRewritten) {
  for (const auto family : families) {
    const std::string ptx = module_text(family());
    EXPECT_EQ(complaints_of_ptxas(ptx), "");
    EXPECT_EQ(complaints_of_ptxas(program_from_ptx(ptx, "", "")), "");
  }
}

}  // namespace
}  // namespace gridscope::testing::instructions
