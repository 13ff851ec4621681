#include "app/ui/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cstdlib>
#include <utility>

#include "app/platform/files.hpp"
#include "app/scene/files/kept_work.hpp"
#include "app/ui/gl/gl_window.hpp"
#include "app/ui/screen.hpp"

namespace gridscope::ui {
namespace {

/// ImGui needs a few frames to settle after an event, and a tooltip needs one when its delay is over.
constexpr int frames_after_event = 2;
constexpr double tooltip_delay = 0.5;
constexpr double seconds_between_polls = 0.03;

/// Takes the window to the monitor that it is on, and back.
class FullScreen {
 public:
  void follow(GLFWwindow* window, bool wanted) {
    if (!wanted) {
      if (std::exchange(left_place_, false))
        glfwSetWindowMonitor(window, nullptr, x_, y_, width_, height_, GLFW_DONT_CARE);
      return;
    }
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

/// Returns when a frame is due. While nothing happens, none is.
class Pacer {
 public:
  void wait(Screen& screen) {
    if (has_input() || screen.animating()) {
      frames_left_ = frames_after_event;
      tooltip_due_ = true;
    }
    // ImGui repeats a held key by the clock. Those that matter, the arrows and the editing keys, come ahead of Escape.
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

}  // namespace

Scene Opening::first_scene() const {
  const std::optional<Document> last = resume ? last_work() : std::nullopt;
  return last ? last->scene : document.scene;
}

void run_window(const Opening& opening) {
  const char* state_file = std::getenv("GRIDSCOPE_STATE_FILE");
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
    gl.draw_frame([&] { screen.frame(); });
    full_screen.follow(window, screen.presenting());
    if (state_file != nullptr) write_file(state_file, screen.state());
  }
  screen.close();
}

}  // namespace gridscope::ui
