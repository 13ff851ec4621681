#include "app/ui/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cstdlib>
#include <fstream>
#include <utility>

#include "app/ui/gl/gl_window.hpp"
#include "app/ui/screen.hpp"

namespace gridscope::ui {
namespace {

/// ImGui needs a few frames to settle after an event, and a tooltip needs one when its delay is over.
constexpr int frames_after_event = 2;
constexpr double tooltip_delay = 0.5;
constexpr double seconds_between_polls = 0.03;

/// Makes the window fill the monitor that it is on, and puts it back afterwards.
class FullScreen {
 public:
  void leave(GLFWwindow* window) {
    if (std::exchange(left_place_, false))
      glfwSetWindowMonitor(window, nullptr, x_, y_, width_, height_, GLFW_DONT_CARE);
  }

  void enter(GLFWwindow* window) {
    // GLFW takes the window off a projector that is unplugged, and leaves it at the projector's size.
    if (glfwGetWindowMonitor(window) != nullptr) return;
    if (!std::exchange(left_place_, true)) {
      glfwGetWindowPos(window, &x_, &y_);
      glfwGetWindowSize(window, &width_, &height_);
    }
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    GLFWmonitor* chosen = glfwGetPrimaryMonitor();
    for (GLFWmonitor* monitor : std::span(monitors, count)) {
      int left = 0;
      int top = 0;
      glfwGetMonitorPos(monitor, &left, &top);
      const GLFWvidmode* mode = glfwGetVideoMode(monitor);
      const Point middle{x_ - left + width_ / 2.0, y_ - top + height_ / 2.0};
      if (mode != nullptr && Box{0, 0, real(mode->width), real(mode->height)}.contains(middle)) chosen = monitor;
    }
    if (const GLFWvidmode* mode = chosen == nullptr ? nullptr : glfwGetVideoMode(chosen)) {
      glfwSetWindowMonitor(window, chosen, 0, 0, mode->width, mode->height, mode->refreshRate);
    }
  }

 private:
  bool left_place_ = false;
  int x_ = 0;
  int y_ = 0;
  int width_ = 0;
  int height_ = 0;
};

/// While the clipboard holds our picture, other programs must get an answer when they ask for it.
void wait_for_event(Screen& screen) {
  constexpr double interval = 0.2;
  while (screen.serve_desktop()) {
    const double start = glfwGetTime();
    glfwWaitEventsTimeout(interval);
    if (glfwGetTime() - start < interval || has_input()) return;
  }
  glfwWaitEvents();
}

/// Waits until the next frame is due. No frame is due while nothing happens.
class Pacer {
 public:
  void wait(Screen& screen) {
    if (has_input() || screen.animating()) {
      frames_left_ = frames_after_event;
      tooltip_due_ = true;
    }
    // ImGui needs frames to repeat a held key. The arrows and the editing keys come before Escape in its table.
    const bool key_held = std::ranges::any_of(
        std::span(ImGui::GetIO().KeysData).first(ImGuiKey_Escape - ImGuiKey_NamedKey_BEGIN), &ImGuiKeyData::Down);
    if (frames_left_ > 0) {
      --frames_left_;
      glfwPollEvents();
    } else if (screen.working() || key_held) {
      glfwWaitEventsTimeout(seconds_between_polls);
    } else if (std::exchange(tooltip_due_, false) && ImGui::IsAnyItemHovered()) {
      glfwWaitEventsTimeout(tooltip_delay);
      frames_left_ = frames_after_event;
    } else {
      wait_for_event(screen);
      // After a resize, a driver may draw one more frame at the old size.
      frames_left_ = 1;
    }
  }

 private:
  int frames_left_ = frames_after_event;
  bool tooltip_due_ = false;
};

/// A reader never sees a part of the state. Unlike `write_file`, this does not wait for the disk.
void write_state(const std::string& file, const std::string& state) {
  std::ofstream(file + ".new") << state;
  std::filesystem::rename(file + ".new", file);
}

}  // namespace

void run_window(const Opening& opening) {
  const char* state_file = std::getenv("GRIDSCOPE_STATE_FILE");
  const char* paint_file = std::getenv("GRIDSCOPE_PAINT_FILE");
  const Glfw glfw;
  // The first kernel compiles and runs while OpenGL starts.
  Pipeline pipeline(opening.engine, glfwPostEmptyEvent);
  pipeline.look(opening.document.view);
  pipeline.show(opening.first_scene());
  const GlWindow gl(glfw);
  GLFWwindow* window = gl.handle();
  Screen screen(opening, pipeline, glfwPostEmptyEvent);
  glfwSetWindowUserPointer(window, &screen);
  glfwSetDropCallback(window, [](GLFWwindow* target, int count, const char** files) {
    if (count > 0) static_cast<Screen*>(glfwGetWindowUserPointer(target))->drop(files[0]);
  });
  FullScreen full_screen;
  for (Pacer pacer; glfwWindowShouldClose(window) == GLFW_FALSE; pacer.wait(screen)) {
    gl.build_frame([&] { screen.frame(); });
    if (paint_file == nullptr || std::filesystem::exists(paint_file)) {
      gl.paint_frame();
    } else if (screen.animating()) {
      glfwWaitEventsTimeout(seconds_between_polls);
    }
    screen.presenting() ? full_screen.enter(window) : full_screen.leave(window);
    if (state_file != nullptr) write_state(state_file, screen.state());
  }
  screen.close();
}

}  // namespace gridscope::ui
