#pragma once

#include <functional>
#include <string>

struct GLFWwindow;

namespace gridscope::ui {

/// Windows can be opened and woken while this object lives. It uses X11 if that works, and else Wayland.
struct Glfw {
  Glfw();
  ~Glfw();
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
};

/// Returns OpenGL's version and renderer. Throws if no window can be opened.
std::string describe_opengl();

/// Opens an empty window with OpenGL 3.3 and Dear ImGui. A process can have only one.
class GlWindow {
 public:
  explicit GlWindow(const Glfw& glfw);
  ~GlWindow();
  GlWindow(const GlWindow&) = delete;
  GlWindow& operator=(const GlWindow&) = delete;

  GLFWwindow* handle() const { return window_; }
  /// `contents` makes ImGui's calls. The frame takes its input, but stays unseen until it is painted.
  void build_frame(const std::function<void()>& contents) const;
  void paint_frame() const;

 private:
  GLFWwindow* window_;
};

}  // namespace gridscope::ui
