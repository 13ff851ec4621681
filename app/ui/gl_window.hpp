#pragma once

#include <functional>

struct GLFWwindow;

namespace gridscope::ui {

/// While it lives, windows can be opened and woken.
struct Glfw {
  Glfw();
  ~Glfw();
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
};

/// A window with OpenGL 3.3 and Dear ImGui, and nothing in it. There can be only one.
class GlWindow {
 public:
  explicit GlWindow(const Glfw& glfw);
  ~GlWindow();
  GlWindow(const GlWindow&) = delete;
  GlWindow& operator=(const GlWindow&) = delete;

  GLFWwindow* handle() const { return window_; }
  /// `contents` makes ImGui's calls.
  void draw_frame(const std::function<void()>& contents) const;

 private:
  GLFWwindow* window_;
};

}  // namespace gridscope::ui
