#include "app/engine/cpu/watch/observer.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "app/compile/compile_program.hpp"
#include "tests/support/engines.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;

/// Writes down all that it is told.
class Diary final : public cpu::Observer {
 public:
  void begin_block(Count block) override { blocks.push_back(block); }
  void access(const cpu::ObservedAccess& access) override {
    if (access.value == poison) throw Error("Poison.");
    const char* const kind = std::array{"", "reads", "updates", "writes"}[static_cast<std::size_t>(access.kind)];
    entries.push_back(fmt::format("line {}: {} {} {} at {}+{}, {:#x}", access.line, access.thread, kind, access.bytes,
                                  access.region, access.offset, access.value));
  }
  void barrier(std::span<const cpu::BarrierWait> waits) override {
    std::string entry = "barrier";
    for (const cpu::BarrierWait& wait : waits) entry += fmt::format(", line {} from {}", wait.line, wait.first_thread);
    entries.push_back(entry);
  }
  void warp_sync(Count first_thread_of_warp, cpu::LaneMask lanes) override {
    entries.push_back(fmt::format("warp at {}: {:#x}", first_thread_of_warp, lanes));
  }
  void end_block() override { entries.emplace_back("end"); }

  static constexpr std::uint64_t poison = 666;
  std::vector<Count> blocks;
  std::vector<std::string> entries;
};

void observe(std::string_view source, Count grid, Count block, const std::vector<cpu::Observer*>& observers,
             const std::stop_token& stop = {}) {
  const Program program = compile_program(source);
  CpuEngine().observe(program, launch_on(program, grid, block, std::array<std::byte, 8>{}), observers, stop);
}

TEST(Observer, SeesPerformedGlobalAndSharedAccessesInOrder) {
  Diary diary;
  observe(R"(__global__ void k(int* a) {
    __shared__ short s[2]; int own[2] = {1, 2};
    s[threadIdx.x] = -own[threadIdx.x];
    if (threadIdx.x == 1) atomicAdd(a + 1, s[0]);
    a[2] = 0;
  })",
          1, 2, {&diary});
  EXPECT_THAT(diary.entries, ElementsAre("line 3: 0 writes 2 at 65+0, 0xffff", "line 3: 1 writes 2 at 65+2, 0xfffe",
                                         "line 4: 1 reads 2 at 65+0, 0x0", "line 4: 1 updates 4 at 1+4, 0x0", "end"));
}

TEST(Observer, SeesWhoWaitsAtWhichBarrierAndWhoMeets) {
  Diary diary;
  observe(R"(__global__ void k(int*) {
    if (blockIdx.x == 0 || threadIdx.x == 0) return;
    if (threadIdx.x < 35) __syncthreads();
    else __syncthreads();
    if (threadIdx.x >= 32) __syncwarp();
    __shfl_sync(~0u, 1, 1);
  })",
          2, 40, {&diary});
  EXPECT_THAT(diary.entries, ElementsAre("end", "barrier, line 3 from 41, line 4 from 75", "warp at 72: 0xff", "end"));
}

TEST(Observer, EachBlockGoesToOneObserverInAscendingOrder) {
  std::array<Diary, 2> diaries;
  observe("__global__ void k(int*) {}", 5000, 1, {&diaries[0], &diaries[1]});
  std::vector<Count> seen;
  std::ranges::merge(diaries[0].blocks, diaries[1].blocks, std::back_inserter(seen));
  std::vector<Count> all(5000);
  std::iota(all.begin(), all.end(), 0);
  EXPECT_EQ(seen, all);
}

TEST(Observer, AnExceptionOrAStopEndsTheRun) {
  constexpr const char* source = "__global__ void k(int* a) { *a = 664 + blockIdx.x; }";
  Diary diary;
  EXPECT_THROW(observe(source, 5000, 1, {&diary}), Error);
  EXPECT_THAT(diary.blocks, ElementsAre(0, 1, 2));
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(observe(source, 1, 1, {&diary}, stop.get_token()), Cancelled);
}

}  // namespace
}  // namespace gridscope::testing
