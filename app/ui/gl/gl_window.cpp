#include "app/ui/gl/gl_window.hpp"

#include <glad/glad.h>
// glad must come first, or GLFW brings in the system's OpenGL header.
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "app/base/error.hpp"

namespace gridscope::ui {
namespace {

constexpr int least_width = 720;
constexpr int least_height = 540;

std::string glfw_reason() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  return reason == nullptr ? "no reason given" : reason;
}

/// Returns 1600 × 900 at the monitor's scale, or the size of a smaller monitor.
std::pair<int, int> first_size() {
  int width = 1600;
  int height = 900;
  float scale = 1;
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return {width, height};
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
  // GLFW gives 0 where it cannot tell, and opens no window of that size.
  width = std::max(width, least_width);
  height = std::max(height, least_height);
  // Wayland scales windows itself.
  if (glfwGetPlatform() != GLFW_PLATFORM_WAYLAND) glfwGetMonitorContentScale(monitor, &scale, nullptr);
  scale = std::max(scale, static_cast<float>(height) / 1440);
  return {std::min(width, static_cast<int>(1600 * scale)), std::min(height, static_cast<int>(900 * scale))};
}

/// `glfwTerminate` destroys the window.
GLFWwindow* open_window() {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  // A lecturer's notes on another screen must not take the picture off the projector.
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  // These names match the window to the desktop entry, which has the icon.
  for (const int name : {GLFW_WAYLAND_APP_ID, GLFW_X11_CLASS_NAME, GLFW_X11_INSTANCE_NAME})
    glfwWindowHintString(name, "gridscope");
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  const auto [width, height] = first_size();
  GLFWwindow* window = glfwCreateWindow(width, height, "gridscope", nullptr, nullptr);
  if (window == nullptr)
    throw Error("A window with OpenGL 3.3 cannot be opened ({}). 'gridscope check' needs none.", glfw_reason());
  glfwSetWindowSizeLimits(window, least_width, least_height, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  if (gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress)) == 0)
    throw Error("OpenGL's functions cannot be loaded.");
  return window;
}

/// ImGui reads a key with the modifiers as they are at the end of a frame's events, and in a slow frame Ctrl may be up
/// again by then. So what follows such a change waits for the next frame.
void start_frame() {
  ImVector<ImGuiInputEvent>& queue = ImGui::GetCurrentContext()->InputEventsQueue;
  const auto is_modifier = [](const ImGuiInputEvent& event) {
    return event.Type == ImGuiInputEventType_Key && (event.Key.Key & ImGuiMod_Mask_) != 0;
  };
  const auto is_press = [&](const ImGuiInputEvent& event) {
    return event.Type == ImGuiInputEventType_Key && event.Key.Down && !is_modifier(event) &&
           !ImGui::IsLRModKey(event.Key.Key);
  };
  const std::vector later(std::find_if(std::ranges::find_if(queue, is_press), queue.end(), is_modifier), queue.end());
  queue.shrink(queue.Size - static_cast<int>(later.size()));
  ImGui::NewFrame();
  for (const ImGuiInputEvent& event : later) queue.push_back(event);
}

}  // namespace

Glfw::Glfw() {
  const auto starts = [](int platform) {
    glfwInitHint(GLFW_PLATFORM, platform);
    return glfwInit() == GLFW_TRUE;
  };
  // X11 comes first, because presenting needs to know which monitor the window is on, and Wayland does not tell.
  if (starts(GLFW_PLATFORM_X11)) return;
  std::string reasons = glfw_reason();
  // Wayland's library prints a complaint if it is tried where there is no Wayland session.
  if (const char* wayland = std::getenv("WAYLAND_DISPLAY"); wayland != nullptr && *wayland != '\0') {
    if (starts(GLFW_PLATFORM_WAYLAND)) return;
    reasons += "; " + glfw_reason();
  }
  throw Error("The display cannot be opened ({}). 'gridscope check' needs none.", reasons);
}

Glfw::~Glfw() { glfwTerminate(); }

std::string describe_opengl() {
  const Glfw glfw;
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  open_window();
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return fmt::format("{}, on {}", text(GL_VERSION), text(GL_RENDERER));
}

GlWindow::GlWindow(const Glfw& /*glfw*/) : window_(open_window()) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  // Blinking would keep an idle window drawing.
  io.ConfigInputTextCursorBlink = false;
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

GlWindow::~GlWindow() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void GlWindow::build_frame(const std::function<void()>& contents) const {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  start_frame();
  contents();
  ImGui::Render();
}

void GlWindow::paint_frame() const {
  const ImVec4 paper = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
  glClearColor(paper.x, paper.y, paper.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
}

}  // namespace gridscope::ui
