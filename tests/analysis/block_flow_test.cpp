// A block's flow, against the elements that each kernel's own index formulas give.

#include <gmock/gmock.h>

#include "app/analysis/tiles/block_flow.hpp"
#include "app/analysis/tiles/worked_sum.hpp"
#include "app/engine/cpu/flow_tracer.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

gridscope::BlockFlow flow_in(const Scene& scene, Count thread) {
  const Plan plan = plan_of(scene);
  return block_flow_of(trace_flow(*plan.program, *plan.launch, thread), *plan.launch);
}

/// Returns each write of a round as "element: its sources".
std::vector<std::string> edges_of(const gridscope::BlockFlow& flow, std::size_t round) {
  std::vector<std::string> edges;
  for (const FlowCell& cell : flow.rounds.at(round).cells) {
    const Holding& holding = flow.trace.holdings[cell.holding];
    std::string& text = edges.emplace_back(fmt::format("{}:", holding.element));
    for (const HoldingId source : flow.sources_of(holding.made_of))
      text += fmt::format(" {}", flow.trace.holdings[source].element);
  }
  return edges;
}

TEST(BlockFlow, AProductLoadsOneTileOfEachFactorInEachPhase) {
  // This is thread (1, 2) of block (2, 1), in matrices of side 10.
  const auto flow = flow_in(scene_of({"tiled-matmul", "--n", "10,10"}), 5 * 16 + 9);
  ASSERT_EQ(flow.phases.size(), 3);
  EXPECT_EQ(flow.product, (std::array<std::size_t, 3>{0, 1, 4}));
  for (Count phase = 0; phase < 3; ++phase) {
    ASSERT_EQ(flow.phases[phase].cells.size(), 32);
    for (Count i = 0; i < 32; ++i) {
      const FlowCell& cell = flow.phases[phase].cells[i];
      const Count row = (i < 16 ? 4 : 4 * phase) + i % 16 / 4, column = (i < 16 ? 4 * phase : 8) + i % 4;
      EXPECT_EQ(flow.trace.holdings[cell.holding].thread, i % 16);
      EXPECT_EQ(cell.role, row < 10 && column < 10 ? CellRole::loaded : CellRole::ghost);
      EXPECT_EQ(cell.source ? flow.trace.holdings[*cell.source].element : -1,
                row < 10 && column < 10 ? row * 10 + column : -1);
    }
  }
  // Row 6 of A is 3 1 6 4 2 0 5 3 1 6, and column 8 of B is all 2. The first two phases have made twice 24.
  const FlowTrace beside = flow_in(scene_of({"tiled-matmul", "--n", "10,10"}), 5 * 16 + 8).trace;
  const Holding& result = *std::ranges::find(beside.holdings.rbegin(), beside.holdings.rend(), 8, &Holding::thread);
  std::string sum;
  for (const SumPart& part : worked_sum(beside, result.made_of, 4, 9)) sum += part.text;
  EXPECT_EQ(sum, "48 + 1×2 + 6×2 + 0×0 + 0×0");
}

TEST(BlockFlow, AStencilHasAHaloAndGhostCells) {
  const auto count = [](const std::vector<FlowCell>& cells, CellRole role) {
    return std::ranges::count(cells, role, &FlowCell::role);
  };
  // The corner block's rim of 28 has 13 cells inside the data.
  for (const auto& [block, halo] : {std::pair{0, 13}, {1, 20}, {4, 28}}) {
    const auto flow = flow_in(scene_of({"tiled-convolution"}), Count{block} * 64);
    EXPECT_EQ(count(flow.phases.at(0).cells, CellRole::loaded), 36);
    EXPECT_EQ(count(flow.phases.at(0).cells, CellRole::halo), halo);
    EXPECT_EQ(count(flow.phases.at(0).cells, CellRole::ghost), 28 - halo);
  }
  const auto flow = flow_in(scene_of_source(R"(__global__ void k(const int* in, int* out, int n) {
    __shared__ int s[8 + 4];
    int t = threadIdx.x, i = blockIdx.x * 8 + t;
    s[t + 2] = in[i];
    if (t < 2) {
      s[t] = i >= 2 ? in[i - 2] : 0;
      s[t + 10] = i + 8 < n ? in[i + 8] : 0;
    }
    __syncthreads();
    out[i] = s[t] + s[t + 4];
  })",
                                            24, 8, 3),
                            0);
  EXPECT_THAT(flow.arrays.at(0).halo, ElementsAre(8, 9));
  EXPECT_EQ(count(flow.rounds.at(1).cells, CellRole::ghost), 2);
  for (const char* lesson : {"spmv", "reduction", "matrix-product", "vector"})
    EXPECT_FALSE(flow_in(scene_of({lesson}), 0).has_halo()) << lesson;
}

TEST(BlockFlow, AReductionOrAScanIsItsTree) {
  const auto apart = flow_in(scene_of({"reduction", "--n", "8", "--block", "8"}), 0);
  EXPECT_EQ(apart.steps(), 5);
  EXPECT_THAT(edges_of(apart, 2), ElementsAre("0: 0 1", "2: 2 3", "4: 4 5", "6: 6 7"));
  EXPECT_THAT(edges_of(apart, 4), ElementsAre("0: 0 4"));
  EXPECT_THAT(edges_of(flow_in(scene_of({"reduction", "--n", "8", "--block", "8", "--kernel", "convergent"}), 0), 3),
              ElementsAre("0: 0 2", "1: 1 3"));
  // The scan keeps its left value in a register, across a barrier.
  const auto scan = flow_in(scene_of({"scan"}), 0);
  EXPECT_EQ(scan.steps(), 5);
  EXPECT_THAT(edges_of(scan, 4), ElementsAre("4: 4 0", "5: 5 1", "6: 6 2", "7: 7 3"));
  EXPECT_THAT(edges_of(flow_in(scene_of({"histogram", "--fill", "text=text:az e"}), 0), 1),
              ElementsAre("0: 0", "6: 1", "1: 3"));
}

TEST(BlockFlow, FollowsValuesThroughShufflesAndLocalArrays) {
  const auto flow = flow_in(scene_of_source(R"(__global__ void k(const float* in, float* out) {
    float own[2] = {in[threadIdx.x], 0};
    for (int d = 2; d > 0; d /= 2) own[0] += __shfl_down_sync(0xffffffff, own[d / 4], d);
    if (threadIdx.x == 4) out[0] = own[0];
  })",
                                            32, 32, 1),
                            4);
  EXPECT_THAT(edges_of(flow, 1), ElementsAre("0: 4 6 5 7"));
  EXPECT_THAT(flow.phases, IsEmpty());
}

}  // namespace
}  // namespace gridscope::testing
