// These tests compare each engine's requests, sectors and bank conflicts with sets of bytes and words that are listed
// here.

#include <gmock/gmock.h>

#include <set>

#include "app/analysis/hardware/accesses.hpp"
#include "app/scene/files/lessons.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/sample_kernels.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;

class Requests : public OnEngine {
 protected:
  RequestTable table_of(const Plan& plan) {
    return engine().run(*plan.program, *plan.launch, {.requests = true}).requests;
  }

  /// Returns rows such as "read A[i]: 32 requests, 125 sectors", or "…, 64 passes, 2 ways".
  std::vector<std::string> rows_of(const Scene& scene) {
    const Plan plan = plan_of(scene);
    std::vector<std::string> rows;
    for (const AccessRow& row : access_rows(*plan.program, *plan.launch, table_of(plan))) {
      rows.push_back(fmt::format("{} {}: {} requests, {} {}", row.verb(), row.text, row.requests(), row.cost(),
                                 row.shared ? fmt::format("passes, {} ways", record::worst_of(row.tally)) : "sectors"));
    }
    return rows;
  }
};

TEST_P(Requests, CountOnlySectorsInsideTheArray) {
  // 1,000 floats are 125 sectors. Warp 31 has 8 lanes inside, and in a fifth block no lane is.
  EXPECT_THAT(rows_of(scene_of({"--n", "1000", "--block", "256", "--no-guard"})),
              ElementsAre("read A[i]: 32 requests, 125 sectors", "read B[i]: 32 requests, 125 sectors",
                          "write C[i]: 32 requests, 125 sectors"));
  EXPECT_EQ(rows_of(scene_of({"--n", "1000", "--block", "256", "--grid", "5", "--no-guard"})).back(),
            "write C[i]: 40 requests, 125 sectors");
  EXPECT_EQ(rows_of(scene_of({"--n", "1000", "--block", "256", "--grid", "5"})).back(),
            "write C[i]: 32 requests, 125 sectors");
}

TEST_P(Requests, OfAnImageAreThoseOfEnumeration) {
  std::mt19937 random(6);
  for (int round = 0; round < 12; ++round) {
    const Count width = 1 + random() % 90, height = 1 + random() % 20, bx = 1 + random() % 40, by = 1 + random() % 9;
    std::map<std::array<Count, 3>, std::set<Count>> sectors_by_warp;
    for (Count y = 0; y < height; ++y) {
      for (Count x = 0; x < width; ++x)
        sectors_by_warp[{x / bx, y / by, (y % by * bx + x % bx) / 32}].insert((y * width + x) * 4 / 32);
    }
    std::size_t sectors = 0;
    for (const auto& [warp, own] : sectors_by_warp) sectors += own.size();
    EXPECT_EQ(rows_of(scene_of({"image", "--n", fmt::format("{},{}", width, height), "--block",
                                fmt::format("{},{}", bx, by)}))
                  .back(),
              fmt::format("write P[i]: {} requests, {} sectors", sectors_by_warp.size(), sectors));
  }
}

TEST_P(Requests, ShowWhatChunksAndColumnsCost) {
  // Two warps go round 8 times. With chunks of 8 floats each lane has a sector to itself.
  EXPECT_EQ(rows_of(scene_of({"k-per-thread", "--kernel", "chunks"})).back(), "write A[i]: 16 requests, 512 sectors");
  EXPECT_EQ(rows_of(scene_of({"k-per-thread"})).back(), "write A[i]: 16 requests, 64 sectors");
  Scene tiled = scene_of({"transpose", "--kernel", "tiled", "--n", "64,64", "--block", "32,32"});
  EXPECT_THAT(rows_of(tiled), ElementsAre("read in[y * width + x]: 128 requests, 512 sectors",
                                          "write tile[ty][tx]: 128 requests, 128 passes, 1 ways",
                                          "read tile[tx][ty]: 128 requests, 4096 passes, 32 ways",
                                          "write out[v * height + u]: 128 requests, 512 sectors"));
  tiled.source.replace(tiled.source.find("PAD 0"), 5, "PAD 1");
  EXPECT_EQ(rows_of(tiled).at(2), "read tile[tx][ty]: 128 requests, 128 passes, 1 ways");
}

TEST_P(Requests, ConflictWithinAWarpAHalfOrAQuarterByTheirWidth) {
  for (const auto& [type, bytes] :
       {std::pair{"char", 1}, {"short", 2}, {"float", 4}, {"double", 8}, {"float2", 8}, {"float4", 16}}) {
    Scene scene = scene_of_source(fmt::format("__global__ void k({0}* out, int step) {{\n __shared__ {0} s[1100];\n"
                                              " out[threadIdx.x] = s[threadIdx.x * step];\n}}",
                                              type),
                                  32, 32, 1);
    for (const int step : {0, 1, 2, 3, 8, 32, 33}) {
      // For each phase and bank, this holds the words that are asked of it.
      std::map<int, std::map<int, std::set<int>>> words;
      for (int lane = 0; lane < 32; ++lane) {
        for (int byte = lane * step * bytes; byte < (lane * step + 1) * bytes; ++byte)
          words[lane * std::max(bytes, 4) / 128][byte / 4 % 32].insert(byte / 4);
      }
      std::size_t passes = 0, ways = 0;
      for (const auto& [phase, banks] : words) {
        std::size_t most = 0;
        for (const auto& [bank, asked] : banks) most = std::max(most, asked.size());
        passes += most;
        ways = std::max(ways, most);
      }
      scene.scalars["step"] = std::to_string(step);
      EXPECT_THAT(rows_of(scene),
                  ElementsAre(fmt::format("read s[threadIdx.x * step]: 1 requests, {} passes, {} ways", passes, ways),
                              fmt::format("write out[threadIdx.x]: 1 requests, {} sectors", bytes)))
          << type << " " << step;
    }
  }
}

TEST_P(Requests, AreOneForAVectorAndOneForEachMemberOfAStruct) {
  EXPECT_THAT(rows_of(scene_of_source("__global__ void k(float4* v) {\n v[threadIdx.x] = make_float4(1, 2, 3, 4);\n}",
                                      32, 32, 1)),
              ElementsAre("write v[threadIdx.x]: 1 requests, 16 sectors"));
  EXPECT_THAT(rows_of(scene_of_source(
                  "struct P { float a, b; };\n__global__ void k(P* p) {\n p[threadIdx.x] = P{1, 2};\n}", 32, 32, 1)),
              ElementsAre("write p: 1 requests, 8 sectors", "write p: 1 requests, 8 sectors"));
  // Three floats are no vector, whatever else in the file is aligned.
  EXPECT_THAT(rows_of(scene_of_source("struct __align__(16) Other {};\n__global__ void k(float3* v) {\n"
                                      " v[threadIdx.x] = make_float3(1, 2, 3);\n}",
                                      32, 32, 1)),
              ::testing::AllOf(::testing::SizeIs(3), ::testing::Each(::testing::EndsWith("1 requests, 12 sectors"))));
}

TEST_P(Requests, FollowTheLanesThatRunTogether) {
  // Even and odd lanes write in turns, and then all together. The function's two calls are one row.
  EXPECT_THAT(rows_of(scene_of_source(R"(__device__ void put(int* c, int i) { c[i] = 1; }
__global__ void k(int* a, int* b, int* c) {
  int t = threadIdx.x;
  for (int j = 0; j < 2; ++j)
    if (t % 2 == j) a[t] = j;
  atomicAdd(&b[t / 16], 1);
  put(c, t);
  put(c, 0);
  (t < 8 ? a : b)[t] = 2;
})",
                                      32, 32, 1)),
              ElementsAre("write c[i]: 2 requests, 5 sectors", "write a[t]: 2 requests, 8 sectors",
                          "atomic b[t / 16]: 1 requests, 1 sectors", "write a: 1 requests, 1 sectors",
                          "write b: 1 requests, 3 sectors"));
}

TEST_P(Requests, GiveTheLoadsStoresAndFlopsThatTheSourceHas) {
  const auto traffic_in = [&](const Scene& scene) {
    const Plan plan = plan_of(scene);
    const RequestTable table = table_of(plan);
    const LaunchTraffic traffic =
        traffic_of(*plan.program, *plan.launch, access_rows(*plan.program, *plan.launch, table), table.flops);
    return std::array{traffic.global_loads, traffic.global_stores, traffic.flops};
  };
  EXPECT_THAT(traffic_in(scene_of({"--n", "1000"})), ElementsAre(2000, 1000, 1000));
  // A product of side N has N³ multiplications and as many additions. Tiles of 4 save three loads of four.
  EXPECT_THAT(traffic_in(scene_of({"tiled-matmul", "--kernel", "naive"})), ElementsAre(2 * 1728, 144, 2 * 1728));
  EXPECT_THAT(traffic_in(scene_of({"tiled-matmul"})), ElementsAre(2 * 1728 / 4, 144, 2 * 1728));
  // Each of the 4 × 3 pixels is one element of three bytes. Their neighbourhoods have 10 columns and 7 rows in all.
  EXPECT_THAT(traffic_in(scene_of({"blur", "--n", "4,3"})), ElementsAre(10 * 7, 12, 0));
  const std::string mixed = R"(__global__ void k(float* a, float4* b, int n) {
    int i = threadIdx.x;
    float x = a[i] * 2 - 1;
    if (i % 2 == 0) x = fmaf(x, x, expf(x) / 3);
    b[i].y = x;
    atomicAdd(&a[i], x);
  })";
  EXPECT_THAT(traffic_in(scene_of_source(mixed, 40, 40, 1)), ElementsAre(80, 80, 40 * 3 + 20 * 2));
}

TEST_P(Requests, AreTheSameOnAllEngines) {
  if (GetParam() == EngineKind::cpu) GTEST_SKIP() << "It is the one that the others are held against.";
  std::vector<Scene> scenes;
  for (const Lesson& lesson : built_in_lessons()) scenes.push_back(lesson.document.scene);
  for (const char* source : sample_kernels) {
    scenes.push_back(
        scene_of_source(source, 150, 64, source == return_in_branch_kernel || source == faulty_kernel ? 1 : 3));
    scenes.back().shared_bytes = 256;
    scenes.back().max_steps = 200;
  }
  std::mt19937 random(7);
  for (int i = 0; i < 20; ++i) scenes.push_back(random_scene(random));
  if (GetParam() == EngineKind::gpu) scenes.push_back(scene_of({"--n", "1921,1081", "--block", "12,9", "--no-guard"}));
  for (const Scene& scene : scenes) {
    const Plan plan = plan_of(scene);
    EXPECT_EQ(table_of(plan), CpuEngine().run(*plan.program, *plan.launch, {.requests = true}).requests)
        << scene.source;
  }
}

INSTANTIATE_TEST_SUITE_P(On, Requests, all_engines(), OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
