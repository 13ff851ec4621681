#include "app/ui/gl/image_textures.hpp"

#include <utility>

#include "app/ui/gl/gl_objects.hpp"

namespace gridscope::ui {

void ImageTextures::begin_frame() {
  textures_.remove_if([](Texture& each) {
    if (!each.is_used) glDeleteTextures(1, &each.name);
    return !std::exchange(each.is_used, false);
  });
}

GLuint ImageTextures::texture_of(const std::shared_ptr<const Raster>& raster, int width, int height) {
  for (Texture& each : textures_) {
    if (each.raster != raster || each.width != width || each.height != height) continue;
    each.is_used = true;
    return each.name;
  }
  const GLuint name = textures_.emplace_back(raster, width, height, new_table_texture()).name;
  glBindTexture(GL_TEXTURE_2D, name);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE,
               resampled(*raster, width, height).pixels.data());
  return name;
}

}  // namespace gridscope::ui
