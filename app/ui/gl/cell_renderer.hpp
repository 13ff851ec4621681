#pragma once

#include <array>
#include <vector>

#include "app/draw/figure.hpp"
#include "app/ui/gl/gl_objects.hpp"

struct ImDrawList;
struct ImDrawCmd;

namespace gridscope::ui {

/// Draws lattices of cells with shaders/cells.*, in their turn among ImGui's own drawing.
class CellRenderer {
 public:
  CellRenderer();

  /// `unit` is the window's pixels in one of a figure's units.
  void begin_frame(const Theme& theme, double unit);
  void add(ImDrawList& list, const Cells& cells, double opacity);
  /// After the last `add`, and before ImGui's draw data is rendered.
  void upload();

 private:
  struct Instance {
    std::array<float, 4> place;
    std::array<float, 4> sides;
    std::array<float, 4> look;
    std::array<GLint, 4> starts;
  };
  struct Call {
    const CellRenderer* renderer;
    std::size_t instance;
  };

  /// Adds the lookup for one side, and returns the stretch of it that it covers, in pixels from the origin.
  Interval add_lookup(const std::vector<Interval>& intervals, double origin, Interval visible, bool snap);
  static void draw(const ImDrawList* list, const ImDrawCmd* command);

  GlObject program_ = new_program();
  GlObject vertex_array_ = new_vertex_array();
  GlObject lookup_texture_ = new_table_texture();
  GlObject code_texture_ = new_table_texture();
  /// The framebuffer's pixels in one of the window's, and in one of a figure's units.
  double density_ = 1;
  double unit_ = 1;
  std::vector<Instance> instances_;
  std::vector<std::array<float, 4>> lookups_;
  std::vector<CellCode> codes_;
};

}  // namespace gridscope::ui
