#pragma once

// These objects are made once for the window. OpenGL frees them with its context.

#include <glad/glad.h>

#include <filesystem>

namespace gridscope::ui {

GLuint new_vertex_array();
/// The texture is not filtered, because it is read with `texelFetch`.
GLuint new_table_texture();
/// Throws with the driver's log if the shaders do not compile or link.
GLuint new_program(const std::filesystem::path& vertex, const std::filesystem::path& fragment);

}  // namespace gridscope::ui
