#pragma once

#include <glad/glad.h>

#include <filesystem>

namespace gridscope::ui {

/// This class owns the name of an OpenGL object. The context must outlive it.
class GlObject {
 public:
  using Release = void (*)(GLuint);
  GlObject(GLuint name, Release release) : name_(name), release_(release) {}
  ~GlObject() { release_(name_); }
  GlObject(const GlObject&) = delete;
  GlObject& operator=(const GlObject&) = delete;

  GLuint name() const { return name_; }

 private:
  GLuint name_;
  Release release_;
};

GlObject new_vertex_array();
/// The texture is not filtered, because it is read with `texelFetch`.
GlObject new_table_texture();
GlObject new_program();

/// Throws with the driver's log if the shaders do not compile or link.
void link_program(const GlObject& program, const std::filesystem::path& vertex, const std::filesystem::path& fragment);

}  // namespace gridscope::ui
