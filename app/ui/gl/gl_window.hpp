#pragma once

#include <functional>
#include <string>

struct GLFWwindow;

namespace gridscope::ui {

/// While it lives, windows can be opened and woken.
struct Glfw {
  Glfw();
  ~Glfw();
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
};

/// The version and the renderer that a window would get. Throws if there can be none.
std::string describe_opengl();

/// A window with OpenGL 3.3 and Dear ImGui, and nothing in it. There can be only one.
class GlWindow {
 public:
  explicit GlWindow(const Glfw& glfw);
  ~GlWindow();
  GlWindow(const GlWindow&) = delete;
  GlWindow& operator=(const GlWindow&) = delete;

  GLFWwindow* handle() const { return window_; }
  /// `contents` makes ImGui's calls. A frame that is not `shown` is only worked out.
  void draw_frame(const std::function<void()>& contents, bool shown = true) const;

 private:
  GLFWwindow* window_;
};

}  // namespace gridscope::ui
