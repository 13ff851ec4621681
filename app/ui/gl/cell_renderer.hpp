#pragma once

#include <array>
#include <vector>

#include "app/draw/cell_look.hpp"
#include "app/ui/gl/gl_objects.hpp"

struct ImDrawList;
struct ImDrawCmd;

namespace gridscope::ui {

/// This class draws lattices of cells with shaders/cells.*, in their turn among ImGui's own drawing.
class CellRenderer {
 public:
  CellRenderer();

  /// One of a figure's units is `unit` of the window's pixels.
  void begin_frame(const Theme& theme, double unit);
  void add(ImDrawList& list, const Cells& cells, double opacity);
  /// Call this after the last `add`, and before ImGui's draw data is rendered.
  void upload();

 private:
  struct Instance {
    std::array<float, 4> place;
    std::array<float, 4> sides;
    std::array<GLint, 4> starts;
    GLint cells_in_row;
    double light;
    double opacity;
    LatticeLook look;
  };
  struct Call {
    const CellRenderer* renderer;
    std::size_t instance;
  };

  /// Upright cells start and end on whole pixels, which keeps them sharp.
  enum class Edges : std::uint8_t { snapped, exact };

  /// Adds the lookup for one side, and returns the stretch that it covers, in pixels from the origin.
  Interval add_lookup(const std::vector<Interval>& intervals, double origin, Interval visible, Edges edges);
  /// Adds a look for each kind of cell in the lattice, and the number of its look for each cell.
  void add_looks(const Cells& cells, const LatticeLook& look);
  void set_uniforms(const Instance& instance) const;
  static void draw(const ImDrawList* list, const ImDrawCmd* command);

  GLuint program_;
  GLuint vertex_array_ = new_vertex_array();
  GLuint lookup_texture_ = new_table_texture();
  GLuint cell_texture_ = new_table_texture();
  /// One of the window's pixels is `density_` of the framebuffer's, and one of a figure's units is `unit_` of them.
  double density_ = 1;
  double unit_ = 1;
  Theme theme_;
  std::vector<Instance> instances_;
  std::vector<std::array<float, 4>> lookups_;
  std::vector<GLushort> look_numbers_;
};

}  // namespace gridscope::ui
