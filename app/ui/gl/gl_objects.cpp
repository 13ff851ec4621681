#include "app/ui/gl/gl_objects.hpp"

#include <array>

#include "app/base/error.hpp"
#include "app/platform/files.hpp"

namespace gridscope::ui {
namespace {

void attach_shader(GLuint program, GLenum stage, const std::filesystem::path& file) {
  const GLuint shader = glCreateShader(stage);
  const std::string source = read_file(file);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  if (compiled == 0) throw Error("The OpenGL driver rejects {}: {}", file.string(), log.data());
  glAttachShader(program, shader);
}

}  // namespace

GLuint new_vertex_array() {
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  return name;
}

GLuint new_table_texture() {
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return name;
}

GLuint new_program(const std::filesystem::path& vertex, const std::filesystem::path& fragment) {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, vertex);
  attach_shader(program, GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  std::array<char, 2048> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  if (linked == 0) throw Error("The OpenGL driver cannot link the shaders: {}", log.data());
  return program;
}

}  // namespace gridscope::ui
