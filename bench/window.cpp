// gridscope-bench-window times the window's start, and its frames while zooming and panning. It needs a display.

#include <glad/glad.h>
// glad must come first, or GLFW brings in the system's OpenGL header.
#include <GLFW/glfw3.h>

#include <cstdlib>
#include <future>
#include <numeric>

#include "app/cli/options.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process/process.hpp"
#include "app/ui/gl/gl_window.hpp"
#include "app/ui/screen.hpp"
#include "bench/measure.hpp"

namespace gridscope::bench {
namespace {

/// Returns the mean time of a frame in milliseconds, over a zoom all the way in and out with a drag at each step.
double frame_time(const ui::GlWindow& window, const Scene& scene) {
  Pipeline pipeline(EngineChoice::automatic, [] {});
  pipeline.show(scene);
  while (!pipeline.poll().settled) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  ui::Screen screen({.document = {{scene}}, .engine = EngineChoice::automatic}, pipeline, [] {});
  const auto frame = [&](const std::function<void(ImGuiIO&)>& input) {
    glfwPollEvents();
    input(ImGui::GetIO());
    window.build_frame([&] { screen.frame(); });
    window.paint_frame();
    glFinish();
  };
  for (int calm = 0; calm < 5; calm = screen.working() ? 0 : calm + 1) {
    frame([](ImGuiIO&) {});
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  // The pointer is over the threads.
  const ImVec2 at = scene.data.rank == 1 ? ImVec2(900, 620) : ImVec2(700, 420);
  constexpr int notches = 24;
  std::vector<double> times;
  const auto timed = [&](const std::function<void(ImGuiIO&)>& input) {
    times.push_back(milliseconds([&] { frame(input); }));
  };
  for (int notch = 0; notch < 2 * notches; ++notch) {
    timed([&](ImGuiIO& io) { io.AddMousePosEvent(at.x, at.y); });
    timed([&](ImGuiIO& io) { io.AddMouseWheelEvent(0, notch < notches ? 2 : -2); });
    timed([&](ImGuiIO& io) { io.AddMouseButtonEvent(0, true); });
    timed([&](ImGuiIO& io) { io.AddMousePosEvent(at.x + 20, at.y + 10); });
    timed([&](ImGuiIO& io) { io.AddMouseButtonEvent(0, false); });
    if (notch == notches && screen.state().find("\"zoom\":1.0") != std::string::npos)
      throw Error("The picture did not zoom.");
  }
  return std::reduce(times.begin(), times.end()) / real(std::ssize(times));
}

void time_frames(Table& table) {
  const ui::Glfw glfw;
  const ui::GlWindow window(glfw);
  glfwSwapInterval(0);
  const auto compare = [&](std::string_view name, const Shape& small, const Shape& large, const Shape& block) {
    const double few = frame_time(window, scene_for(small, block));
    const double many = frame_time(window, scene_for(large, block));
    table.at_most(fmt::format("{}: frame time over that at 1,000", name), many / few, 1.5, "x",
                  fmt::format("{:.1f} ms; {:.1f} ms", many, few));
  };
  compare("vector, 2^24", {{1000}}, {{Count{1} << 24}}, {{256}});
  compare("image, 4096 x 4096", {{40, 25}, 2}, {{4096, 4096}, 2}, {{16, 16}, 2});
  constexpr Count billion = Count{1} << 30;
  if (!Runner(EngineChoice::automatic).engine().gpu && host_budget() < 17 * billion)
    return Table::skip("vector, 2^30", "There is no GPU, and too little memory.");
  compare("vector, 2^30", {{1000}}, {{billion}}, {{256}});
}

/// Returns the milliseconds from starting a program until its state file tells of a picture.
double start_time(const std::vector<std::string>& command) {
  const std::string state = kernel_path("state.json");
  std::vector<std::string> whole = {"env", "GRIDSCOPE_STATE_FILE=" + state, "XDG_STATE_HOME=" + kernel_path("state")};
  whole.insert(whole.end(), command.begin(), command.end());
  std::filesystem::remove(state);
  std::stop_source stop;
  const auto running =
      std::async(std::launch::async, [&] { run_process(whole, "", std::chrono::minutes(1), stop.get_token()); });
  const double time = milliseconds([&] {
    while (!std::filesystem::exists(state) || read_file(state).find("headline") == std::string::npos) {
      if (running.wait_for(std::chrono::milliseconds(2)) == std::future_status::ready)
        throw Error("{} showed no picture.", command[0]);
    }
  });
  stop.request_stop();
  return time;
}

void time_start(Table& table) {
  const std::string gridscope = std::filesystem::path(own_program()).replace_filename("gridscope");
  std::vector<double> own;
  std::vector<double> empty;
  for (int round = 0; round < 11; ++round) {
    own.push_back(start_time({gridscope, "vector"}));
    empty.push_back(start_time({own_program(), "empty", kernel_path("state.json")}));
  }
  table.at_most("start to first picture: more than an empty window", median(own) - median(empty), 300, "ms",
                fmt::format("{:.0f} ms; {:.0f} ms", median(own), median(empty)));
}

void show_empty_window(const std::string& state_file) {
  const ui::Glfw glfw;
  const ui::GlWindow window(glfw);
  window.build_frame([] { ImGui::TextUnformatted("gridscope"); });
  window.paint_frame();
  write_file(state_file, "headline");
  while (glfwWindowShouldClose(window.handle()) == GLFW_FALSE) glfwWaitEvents();
}

}  // namespace
}  // namespace gridscope::bench

int main(int argc, char** argv) {
  using namespace gridscope;
  return exit_status_of([&] {
    bench::Table table;
    if (argc == 3) {
      bench::show_empty_window(argv[2]);
    } else {
      bench::time_start(table);
      bench::time_frames(table);
    }
    return table.all_met() ? exit_ok : exit_finding;
  });
}
