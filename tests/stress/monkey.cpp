// gridscope-monkey SEED ACTIONS clicks, drags and types at random in the real window. It fails if the window crashes or
// does not come to rest. It saves and exports in a folder of its own.

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "app/cli/options.hpp"
#include "app/platform/files.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/files/scene_file.hpp"
#include "app/ui/gl/gl_window.hpp"
#include "app/ui/screen.hpp"
#include "tests/stress/dice.hpp"

namespace gridscope::testing {
namespace {

using Json = nlohmann::json;

/// No text has a slash, so a file that is named from them stays in the folder.
constexpr auto texts = std::to_array<const char*>({"0",
                                                   "1",
                                                   "7",
                                                   "33",
                                                   "100",
                                                   "1025",
                                                   "-1",
                                                   "2,3",
                                                   "1e3",
                                                   "1<<40",
                                                   "99999999999999999999",
                                                   "n",
                                                   "n*2",
                                                   "x",
                                                   "é漢",
                                                   " ",
                                                   ";",
                                                   "}",
                                                   "(",
                                                   "i",
                                                   "%",
                                                   "\"",
                                                   "auto",
                                                   "zero",
                                                   "host",
                                                   "a.toml",
                                                   "a.svg",
                                                   "a.png",
                                                   "__syncthreads();",
                                                   "return;"});
constexpr auto window_sizes =
    std::to_array<std::array<int, 2>>({{720, 540}, {960, 600}, {1280, 540}, {720, 800}, {1, 1}});
/// Larger launches are started, and soon given up for another lesson.
constexpr double most_threads = 1 << 18;

enum class Press : std::uint8_t { click, drag };

class Monkey {
 public:
  Monkey(Count seed, const ui::GlWindow& window, ui::Screen& screen) : dice_(seed), window_(window), screen_(screen) {}

  void act() {
    const Count kind = dice_.below(100);
    if (is_huge() && dice_.one_in(3)) {
      open_a_lesson();
    } else if (kind < 45) {
      click(kind < 32 ? on_a_control() : anywhere(), kind % 4 == 0 ? Press::drag : Press::click);
    } else if (kind < 52) {
      move_to(anywhere());
      io_.AddMouseWheelEvent(0, static_cast<float>(dice_.between(-6, 6)));
    } else if (kind < 90) {
      press_key();
    } else if (kind < 99) {
      io_.AddInputCharactersUTF8(dice_.among(texts));
    } else {
      change_surroundings();
    }
    do frame();
    while (has_queue());
    if (dice_.one_in(12)) rest(std::chrono::milliseconds(400));
  }

  /// Returns whether the window came to rest in that time.
  bool rest(std::chrono::milliseconds limit) {
    for (const auto end = std::chrono::steady_clock::now() + limit; std::chrono::steady_clock::now() < end; frame()) {
      if (state_["settled"] == true) return true;
      glfwWaitEventsTimeout(0.05);
    }
    return false;
  }

  /// Whatever it has been through, the window must still open a lesson and draw it.
  void require_life() {
    for (int i = 0; i < 4; ++i) {
      for (const bool down : {true, false}) io_.AddKeyEvent(ImGuiKey_Escape, down);
      while (has_queue()) frame();
    }
    open_a_lesson();
    for (int i = 0; i < 3; ++i) frame();
    if (!rest(std::chrono::minutes(2))) throw Error("The window did not come to rest: {}", state_.dump());
  }

  std::string account() const {
    return fmt::format("{} controls and {} headlines seen", controls_.size(), headlines_.size());
  }

 private:
  static bool has_queue() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

  void frame() {
    glfwPollEvents();
    screen_.serve_desktop();
    window_.build_frame([&] { screen_.frame(); });
    if (dice_.one_in(48)) window_.paint_frame();
    if (has_queue()) return;
    state_ = Json::parse(screen_.state());
    headlines_.insert(state_.value("headline", ""));
  }

  bool is_huge() const {
    const auto volume = [&](const char* name) {
      const auto size = state_.value(name, std::array<double, 3>{1, 1, 1});
      return size[0] * size[1] * size[2];
    };
    return std::max(volume("data"), volume("grid") * volume("block")) > most_threads ||
           !state_.value("progress", "").empty();
  }

  Point anywhere() { return {dice_.between(0, io_.DisplaySize.x), dice_.between(0, io_.DisplaySize.y)}; }

  Point on_a_control() {
    const Json controls = state_.value("controls", Json::object());
    if (controls.empty()) return anywhere();
    const auto control = std::next(controls.begin(), dice_.below(std::ssize(controls)));
    controls_.insert(control.key());
    const std::array<double, 4> box = *control;
    return {dice_.between(box[0], box[2]), dice_.between(box[1], box[3])};
  }

  void move_to(const Point& at) { io_.AddMousePosEvent(static_cast<float>(at.x), static_cast<float>(at.y)); }

  void click(const Point& at, Press press) {
    move_to(at);
    io_.AddMouseButtonEvent(ImGuiMouseButton_Left, true);
    if (press == Press::drag) move_to(at + Point{dice_.between(-90, 90), dice_.between(-90, 90)});
    io_.AddMouseButtonEvent(ImGuiMouseButton_Left, false);
  }

  void press_key() {
    const auto key =
        static_cast<ImGuiKey>(dice_.one_in(8)   ? Count{ImGuiKey_Escape}
                              : dice_.one_in(2) ? ImGuiKey_A + dice_.below(26)
                              : dice_.one_in(2) ? ImGuiKey_Tab + dice_.below(ImGuiKey_Escape - ImGuiKey_Tab)
                                                : ImGuiKey_0 + dice_.below(ImGuiKey_GraveAccent + 1 - ImGuiKey_0));
    const ImGuiKey modifier = dice_.one_in(6) ? ImGuiMod_Shift : dice_.one_in(6) ? ImGuiMod_Ctrl : ImGuiKey_None;
    if (modifier != ImGuiKey_None) io_.AddKeyEvent(modifier, true);
    for (const bool down : {true, false}) io_.AddKeyEvent(key, down);
    if (modifier != ImGuiKey_None) io_.AddKeyEvent(modifier, false);
  }

  void change_surroundings() {
    const auto [width, height] = dice_.among(window_sizes);
    glfwSetWindowSize(window_.handle(), width, height);
    for (int i = 0; i < 3; ++i) frame();
    if (width == 1) glfwSetWindowSize(window_.handle(), window_sizes[0][0], window_sizes[0][1]);
    open_a_lesson();
  }

  void open_a_lesson() {
    write_file("lesson.toml", scene_text(load_document(dice_.among(lesson_names))));
    screen_.drop("lesson.toml");
  }

  Dice dice_;
  const ui::GlWindow& window_;
  ui::Screen& screen_;
  ImGuiIO& io_ = ImGui::GetIO();
  Json state_ = Json::object();
  std::set<std::string> controls_;
  std::set<std::string> headlines_;
};

int play(Count seed, Count actions) {
  const TemporaryFolder folder;
  std::filesystem::current_path(folder.path());
  // No dialog of the desktop's opens, and the user's own unsaved work stays as it is.
  setenv("SDL_FILE_DIALOG_DRIVER", "none", 1);
  setenv("XDG_STATE_HOME", folder.path().c_str(), 1);
  const ui::Opening opening{load_document("vector"), EngineChoice::automatic};
  const ui::Glfw glfw;
  Pipeline pipeline(opening.engine, glfwPostEmptyEvent);
  pipeline.show(opening.document.scene);
  const ui::GlWindow window(glfw);
  // A window manager need not keep to the least size.
  glfwSetWindowSizeLimits(window.handle(), 1, 1, GLFW_DONT_CARE, GLFW_DONT_CARE);
  ui::Screen screen(opening, pipeline, glfwPostEmptyEvent);
  Monkey monkey(seed, window, screen);
  for (Count done = 1; done <= actions; ++done) {
    monkey.act();
    if (done % 1000 != 0 && done != actions) continue;
    monkey.require_life();
    std::cout << fmt::format("seed {}: {} actions, {}\n", seed, done, monkey.account()) << std::flush;
  }
  screen.close();
  return exit_ok;
}

}  // namespace
}  // namespace gridscope::testing

#ifdef __SANITIZE_ADDRESS__
/// Once Mesa's driver is unloaded, what its globals point to would count as leaked.
extern "C" int dlclose(void* /*library*/) { return 0; }
#endif

int main(int argc, char** argv) {
  return gridscope::exit_status_of([&] {
    if (argc != 3) throw gridscope::Error("Give a seed and a number of actions.");
    return gridscope::testing::play(std::stoll(argv[1]), std::stoll(argv[2]));
  });
}
