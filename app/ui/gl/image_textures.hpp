#pragma once

#include <glad/glad.h>

#include <list>

#include "app/draw/figure.hpp"

namespace gridscope::ui {

/// Keeps a texture of each image on show, at the very size that it is drawn in, so that no filter blurs its pixels.
class ImageTextures {
 public:
  /// Frees the textures that the last frame did not use.
  void begin_frame();
  GLuint texture_of(const std::shared_ptr<const Raster>& raster, int width, int height);

 private:
  struct Texture {
    std::shared_ptr<const Raster> raster;
    int width;
    int height;
    GLuint name;
    bool is_used = true;
  };
  std::list<Texture> textures_;
};

}  // namespace gridscope::ui
