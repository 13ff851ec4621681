#include "app/ui/window.hpp"

#include <glad/glad.h>
// glad must come first, or GLFW brings in the system's OpenGL header.
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <cstdlib>
#include <utility>

#include "app/platform/files.hpp"
#include "app/ui/screen.hpp"

namespace gridscope::ui {
namespace {

/// ImGui needs a few frames to settle after an event, and a tooltip needs one when its delay is over.
constexpr int frames_after_event = 2;
constexpr double tooltip_delay = 0.5;
constexpr double seconds_between_polls = 0.03;

std::string glfw_reason() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  return reason == nullptr ? "no reason given" : reason;
}

struct Glfw {
  Glfw() {
    // GLFW would try Wayland first, whose library complains on stderr where there is none.
    if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (glfwInit() == GLFW_FALSE)
      throw Error("The display cannot be opened ({}). 'gridscope check' needs none.", glfw_reason());
  }
  ~Glfw() { glfwTerminate(); }
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
};

/// 1600 × 900 at the monitor's scale, or all of a monitor that is smaller.
std::pair<int, int> first_size() {
  int width = 1600;
  int height = 900;
  float scale = 1;
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return {width, height};
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
  // Wayland scales windows itself.
  if (glfwGetPlatform() != GLFW_PLATFORM_WAYLAND) glfwGetMonitorContentScale(monitor, &scale, nullptr);
  scale = std::max(scale, static_cast<float>(height) / 1440);
  return {std::min(width, static_cast<int>(1600 * scale)), std::min(height, static_cast<int>(900 * scale))};
}

/// `glfwTerminate` destroys it.
GLFWwindow* open_window() {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  // A lecturer's notes on another screen must not take the picture off the projector.
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  const auto [width, height] = first_size();
  GLFWwindow* window = glfwCreateWindow(width, height, "gridscope", nullptr, nullptr);
  if (window == nullptr)
    throw Error("A window with OpenGL 3.3 cannot be opened ({}). 'gridscope check' needs none.", glfw_reason());
  glfwSetWindowSizeLimits(window, 720, 540, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  if (gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress)) == 0)
    throw Error("OpenGL's functions cannot be loaded.");
  return window;
}

struct DearImGui {
  explicit DearImGui(GLFWwindow* window) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    // Blinking would keep an idle window drawing.
    io.ConfigInputTextCursorBlink = false;
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
  }
  ~DearImGui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
  }
  DearImGui(const DearImGui&) = delete;
  DearImGui& operator=(const DearImGui&) = delete;
};

/// Takes the window to the monitor that it is on, and back.
class FullScreen {
 public:
  void follow(GLFWwindow* window, bool wanted) {
    if (wanted == (glfwGetWindowMonitor(window) != nullptr)) return;
    if (!wanted) return glfwSetWindowMonitor(window, nullptr, x_, y_, width_, height_, GLFW_DONT_CARE);
    glfwGetWindowPos(window, &x_, &y_);
    glfwGetWindowSize(window, &width_, &height_);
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
  int x_ = 0;
  int y_ = 0;
  int width_ = 0;
  int height_ = 0;
};

void draw_frame(GLFWwindow* window, Screen& screen) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  screen.frame();
  ImGui::Render();
  const ImVec4 paper = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
  glClearColor(paper.x, paper.y, paper.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window);
}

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

void run_window(const Opening& opening) {
  const char* state_file = std::getenv("GRIDSCOPE_STATE_FILE");
  const Glfw glfw;
  GLFWwindow* window = open_window();
  const DearImGui imgui(window);
  Screen screen(opening, glfwPostEmptyEvent);
  glfwSetWindowUserPointer(window, &screen);
  glfwSetDropCallback(window, [](GLFWwindow* target, int count, const char** files) {
    if (count > 0) static_cast<Screen*>(glfwGetWindowUserPointer(target))->drop(files[0]);
  });
  FullScreen full_screen;
  for (Pacer pacer; glfwWindowShouldClose(window) == GLFW_FALSE; pacer.wait(screen)) {
    draw_frame(window, screen);
    full_screen.follow(window, screen.presenting());
    if (state_file != nullptr) write_file(state_file, screen.state());
  }
  screen.close();
}

}  // namespace gridscope::ui
