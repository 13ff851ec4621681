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
  std::unique_ptr<cpu::BlockObserver> new_block_observer() override { return std::make_unique<Writer>(*this); }

  static constexpr std::uint64_t poison = 666;
  std::vector<Count> blocks;
  std::vector<std::string> entries;

 private:
  struct Writer final : cpu::BlockObserver {
    explicit Writer(Diary& own) : diary(own) {}

    void begin(Count block) override { diary.blocks.push_back(block); }
    void access(const cpu::ObservedAccess& access) override {
      const NumberType type{.bits = access.instruction.type.bits};
      const char* const kind = std::array{"", "reads", "updates", "writes"}[static_cast<std::size_t>(access.kind)];
      cpu::for_each_lane(access.lanes, [&](int lane) {
        const std::uint64_t value = access.kind == record::Access::write ? widened(access.values[lane], type) : 0;
        if (value == poison) throw Error("Poison.");
        diary.entries.push_back(fmt::format("line {}: {} {} {} at {}+{}, {:#x}", access.instruction.line,
                                            access.first_thread + lane, kind, type.bytes(), access.region,
                                            access.offset(lane), value));
      });
    }
    void fence(const Instruction& /*instruction*/, Count first_thread, cpu::LaneMask lanes) override {
      diary.entries.push_back(fmt::format("fence at {}: {:#x}", first_thread, lanes));
    }
    void warp_sync(Count first_thread, cpu::LaneMask lanes) override {
      diary.entries.push_back(fmt::format("warp at {}: {:#x}", first_thread, lanes));
    }
    void exchange(Count /*first_thread*/, cpu::LaneMask /*lanes*/) override {}
    void barrier() override { diary.entries.emplace_back("barrier"); }
    void end() override { diary.entries.emplace_back("end"); }

    Diary& diary;
  };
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
  EXPECT_THAT(diary.entries, ElementsAre("line 3: 0 writes 2 at 66+0, 0xffff", "line 3: 1 writes 2 at 66+2, 0xfffe",
                                         "line 4: 1 reads 2 at 66+0, 0x0", "line 4: 1 updates 4 at 1+4, 0x0", "end"));
}

TEST(Observer, SeesBarriersAndWhoMeets) {
  Diary diary;
  observe(R"(__global__ void k(int*) {
    if (blockIdx.x == 0 || threadIdx.x == 0) return;
    if (threadIdx.x < 35) __syncthreads();
    else __syncthreads();
    if (threadIdx.x >= 32) __syncwarp();
    __shfl_sync(~0u, 1, 1);
  })",
          2, 40, {&diary});
  EXPECT_THAT(diary.entries, ElementsAre("end", "barrier", "warp at 72: 0xff", "end"));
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
