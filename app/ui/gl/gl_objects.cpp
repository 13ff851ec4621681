#include "app/ui/gl/gl_objects.hpp"

#include <array>

#include "app/base/error.hpp"
#include "app/platform/files.hpp"

namespace gridscope::ui {
namespace {

void attach_shader(const GlObject& program, GLenum stage, const std::filesystem::path& file) {
  const GlObject shader(glCreateShader(stage), [](GLuint name) { glDeleteShader(name); });
  const std::string source = read_file(file);
  const char* text = source.c_str();
  glShaderSource(shader.name(), 1, &text, nullptr);
  glCompileShader(shader.name());
  GLint compiled = 0;
  glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader.name(), log.size(), nullptr, log.data());
  if (compiled == 0) throw Error("The OpenGL driver rejects {}: {}", file.string(), log.data());
  glAttachShader(program.name(), shader.name());
}

}  // namespace

GlObject new_vertex_array() {
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  return {name, [](GLuint array) { glDeleteVertexArrays(1, &array); }};
}

GlObject new_table_texture() {
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return {name, [](GLuint texture) { glDeleteTextures(1, &texture); }};
}

GlObject new_program() {
  return {glCreateProgram(), [](GLuint program) { glDeleteProgram(program); }};
}

void link_program(const GlObject& program, const std::filesystem::path& vertex, const std::filesystem::path& fragment) {
  attach_shader(program, GL_VERTEX_SHADER, vertex);
  attach_shader(program, GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(program.name());
  GLint linked = 0;
  glGetProgramiv(program.name(), GL_LINK_STATUS, &linked);
  std::array<char, 2048> log{};
  glGetProgramInfoLog(program.name(), log.size(), nullptr, log.data());
  if (linked == 0) throw Error("The OpenGL driver cannot link the shaders: {}", log.data());
}

}  // namespace gridscope::ui
