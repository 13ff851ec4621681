#include "app/engine/cpu/instructions/vectors.hpp"

#include <hwy/targets.h>

#include <random>

#include "app/program/opcodes.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/sample_kernels.hpp"

namespace gridscope::testing {
namespace {

/// Runs the test once for each family of processors that this one can stand in for.
void on_each_target(const std::function<void()>& test) {
  for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSE2}) {
    if ((hwy::SupportedTargets() & target) == 0) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
    hwy::SetSupportedTargetsForTest(0);
  }
}

std::vector<Instruction> common_instructions() {
  std::vector<Instruction> all;
  const auto add = [&](std::initializer_list<const char*> names, std::initializer_list<const char*> types,
                       std::size_t operands) {
    for (const char* name : names) {
      for (const char* type : types) all.push_back(instruction_named(fmt::format("{}.{}", name, type), operands, 1));
    }
  };
  const auto integers = {"s32", "u32", "s64", "u64"};
  add({"mov", "not", "cvt.s32", "cvt.u32", "cvt.s64", "cvt.u64"}, integers, 2);
  add({"add", "sub", "mul.lo", "and", "or", "xor", "shl", "shr", "setp.eq", "setp.ne", "setp.lt", "setp.le", "setp.gt",
       "setp.ge"},
      integers, 3);
  add({"mad.lo", "selp"}, integers, 4);
  add({"mul.wide"}, {"s32", "u32"}, 3);
  add({"mad.wide"}, {"s32", "u32"}, 4);
  add({"add", "sub.rn", "mul.rn"}, {"f32"}, 3);
  return all;
}

// The plain forms are held against independent values in instructions_test.cpp.
TEST(Vectors, ComputeWhatThePlainFormsDo) {
  constexpr auto edges = std::to_array<std::uint64_t>({0, 1, 31, 32, 63, 64, 0x7fffffff, 0x80000000, 0xffffffff,
                                                       0x7f800000, 0xff800000, 0x100000001, ~0ULL, 1ULL << 63});
  on_each_target([&] {
    std::mt19937_64 random(3);
    for (const Instruction& instruction : common_instructions()) {
      const cpu::Compute quick = cpu::vectors().compute_for(instruction);
      ASSERT_NE(quick, nullptr) << instruction.mnemonic();
      const NumberType result{.bits = instruction.opcode == "setp" ? 1
                                      : instruction.has("wide")    ? 64
                                                                   : instruction.type.bits};
      for (int round = 0; round < 30; ++round) {
        std::array<cpu::Lanes, 5> lanes;
        for (cpu::Lanes& each : lanes)
          std::ranges::generate(each, [&] { return random() % 3 == 0 ? random() : edges[random() % edges.size()]; });
        auto& [a, b, c, expected, found] = lanes;
        cpu::compute_for(instruction)({instruction, expected, {&a, &b, &c, &c}, record::warp_size});
        quick({instruction, found, {&a, &b, &c, &c}, record::warp_size});
        for (int lane = 0; lane < record::warp_size; ++lane)
          ASSERT_EQ(widened(found[lane], result), widened(expected[lane], result))
              << instruction.mnemonic() << ' ' << a[lane] << ' ' << b[lane];
      }
    }
  });
}

TEST(Vectors, AWarpsAccessesTogetherLeaveTheRecordThatItsLanesDoOneByOne) {
  std::mt19937 random(4);
  std::vector<Scene> scenes(60);
  std::ranges::generate(scenes, [&] { return random_scene(random); });
  for (const char* source : sample_kernels) {
    Scene& scene = scenes.emplace_back(scene_of_source(source, 150, 64, 3));
    scene.shared_bytes = 256;
    scene.max_steps = 200;
  }
  on_each_target([&] {
    for (const Scene& scene : scenes) {
      const Plan plan = plan_of(scene);
      // Threads with detail go one by one.
      const auto run = [&](const std::vector<Count>& detailed) {
        return Trace{plan.program, plan.launch,
                     std::make_shared<Summary>(CpuEngine().run(*plan.program, *plan.launch, {detailed}).summary)};
      };
      ASSERT_EQ(first_difference(run({}), run(block_range(*plan.launch)), true), "") << scene.source;
    }
  });
}

}  // namespace
}  // namespace gridscope::testing
