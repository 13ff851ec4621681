#include "app/platform/process/process.hpp"

#include <gtest/gtest.h>

#include <future>
#include <thread>

#include "app/base/error.hpp"
#include "tests/support/command.hpp"

namespace gridscope::testing {
namespace {

TEST(Process, AStopEndsAChildThatIsUnderWay) {
  const ScratchFolder folder;
  const std::filesystem::path started = folder.path() / "started";
  const std::filesystem::path survived = folder.path() / "survived";
  std::stop_source stop;
  auto running = std::async(std::launch::async, [&] {
    run_process({"sh", "-c", R"(touch "$0"; for i in $(seq 200); do sleep 0.1; done; touch "$1")", started, survived},
                "", std::chrono::minutes(1), stop.get_token());
  });
  while (!std::filesystem::exists(started)) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  stop.request_stop();
  EXPECT_THROW(running.get(), Cancelled);
  EXPECT_FALSE(std::filesystem::exists(survived));
}

}  // namespace
}  // namespace gridscope::testing
