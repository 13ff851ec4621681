#include "app/ui/gl/cell_renderer.hpp"

#include <imgui.h>

#include <cstring>

#include "app/platform/files.hpp"

namespace gridscope::ui {
namespace {

/// shaders/cells.frag assumes this width.
constexpr GLsizei table_width = 1024;

constexpr float single(double value) { return static_cast<float>(value); }

template <class Texel>
void upload_table(GLuint texture, std::vector<Texel>& texels, GLint stored_as, GLenum format, GLenum type) {
  const auto rows = static_cast<GLsizei>(texels.size() / table_width + 1);
  texels.resize(static_cast<std::size_t>(rows) * table_width);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, stored_as, table_width, rows, 0, format, type, texels.data());
}

/// A float holds the 24 bits of a colour exactly.
float texel_of(const Colour& colour) { return colour.alpha > 0 ? static_cast<float>(colour.rgb) : -1; }

}  // namespace

CellRenderer::CellRenderer()
    : program_(new_program(resource_path("shaders/cells.vert"), resource_path("shaders/cells.frag"))) {}

void CellRenderer::begin_frame(const Theme& theme, double unit) {
  const ImGuiIO& io = ImGui::GetIO();
  density_ = io.DisplayFramebufferScale.x;
  unit_ = unit * density_;
  theme_ = theme;
  instances_.clear();
  lookups_.clear();
  look_numbers_.clear();
  glUseProgram(program_);
  glUniform2f(glGetUniformLocation(program_, "viewport"), single(io.DisplaySize.x * density_),
              single(io.DisplaySize.y * density_));
  glUniform1i(glGetUniformLocation(program_, "lookups"), 1);
  glUniform1i(glGetUniformLocation(program_, "cells"), 2);
  glUniform1i(glGetUniformLocation(program_, "fault_colour"), static_cast<GLint>(theme.illegal.strong.rgb));
}

Interval CellRenderer::add_lookup(const std::vector<Interval>& intervals, double origin, Interval visible,
                                  Edges edges) {
  const bool snap = edges == Edges::snapped;
  const auto pixels = [&](double units) { return snap ? std::round(origin + units * unit_) - origin : units * unit_; };
  const double start =
      std::max(pixels(intervals.front().from), snap ? std::floor(visible.from) - origin : visible.from);
  const double end = std::min(pixels(intervals.back().to), visible.to - (snap ? origin : 0));
  std::size_t index = 0;
  for (int pixel = 0; start + pixel < end; ++pixel) {
    while (index + 1 < intervals.size() && pixels(intervals[index + 1].from) <= start + pixel + 0.5) ++index;
    lookups_.push_back({static_cast<float>(index), single(pixels(intervals[index].from) - start),
                        single(pixels(intervals[index].to) - start)});
  }
  return {start, end};
}

void CellRenderer::add_looks(const Cells& cells, const LatticeLook& look) {
  const std::size_t first = lookups_.size();
  // The first look is that of no cell.
  lookups_.push_back({-1, -1, -1, 0});
  std::array<GLushort, cell::code_count> numbers{};
  for (const CellCode code : cells.codes) {
    if (code != 0 && numbers[code] == 0) {
      numbers[code] = static_cast<GLushort>(lookups_.size() - first);
      const auto [fill, outline, pattern, marks] = look.of(visible_code(code), theme_);
      lookups_.push_back({texel_of(fill), texel_of(outline), texel_of(pattern), static_cast<float>(marks)});
    }
    look_numbers_.push_back(numbers[code]);
  }
}

void CellRenderer::add(ImDrawList& list, const Cells& cells, double opacity) {
  if (cells.codes.empty()) return;
  const bool upright = cells.across == Point{1, 0} && cells.down == Point{0, 1};
  const Edges edges = upright ? Edges::snapped : Edges::exact;
  const Point origin = cells.origin * unit_;
  const ImVec2 low = list.GetClipRectMin();
  const ImVec2 high = list.GetClipRectMax();
  // A slanted lattice has already been cut to what can be seen.
  constexpr Interval everything{-1e9, 1e9};
  const auto columns_start = static_cast<GLint>(lookups_.size());
  const Interval across =
      add_lookup(cells.columns, origin.x, upright ? Interval{low.x * density_, high.x * density_} : everything, edges);
  const auto rows_start = static_cast<GLint>(lookups_.size());
  const Interval down =
      add_lookup(cells.rows, origin.y, upright ? Interval{low.y * density_, high.y * density_} : everything, edges);
  if (across.length() <= 0 || down.length() <= 0) return;

  const Point corner = origin + cells.across * across.from + cells.down * down.from;
  instances_.push_back(
      {{single(corner.x), single(corner.y), single(across.length()), single(down.length())},
       {single(cells.across.x), single(cells.across.y), single(cells.down.x), single(cells.down.y)},
       {columns_start, rows_start, static_cast<GLint>(lookups_.size()), static_cast<GLint>(look_numbers_.size())},
       static_cast<GLint>(cells.columns.size()),
       cells.light,
       opacity,
       LatticeLook(cells)});
  add_looks(cells, instances_.back().look);
  Call call{this, instances_.size() - 1};
  list.AddCallback(draw, &call, sizeof call);
}

void CellRenderer::upload() {
  glActiveTexture(GL_TEXTURE1);
  upload_table(lookup_texture_, lookups_, GL_RGBA32F, GL_RGBA, GL_FLOAT);
  glActiveTexture(GL_TEXTURE2);
  upload_table(cell_texture_, look_numbers_, GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT);
  glActiveTexture(GL_TEXTURE0);
}

void CellRenderer::set_uniforms(const Instance& instance) const {
  const auto uniform = [&](const char* name) { return glGetUniformLocation(program_, name); };
  const LatticeLook& look = instance.look;
  glUniform4fv(uniform("place"), 1, instance.place.data());
  glUniform4fv(uniform("sides"), 1, instance.sides.data());
  glUniform4iv(uniform("starts"), 1, instance.starts.data());
  glUniform1i(uniform("cells_in_row"), instance.cells_in_row);
  glUniform1i(uniform("joined"), look.style == CellStyle::joined ? 1 : 0);
  glUniform1i(uniform("marks_repeat"), look.marks_repeat ? 1 : 0);
  // These lengths are whole pixels, so that lines stay sharp and patterns stay even.
  const auto whole = [&](double units) { return units > 0 ? std::max(1.0, std::floor(units * unit_ + 0.4)) : 0; };
  for (const auto& [name, value] : {std::pair{"light", instance.light},
                                    {"opacity", instance.opacity},
                                    {"gap", whole(look.gap)},
                                    {"outline_width", whole(look.outline_width)},
                                    {"period", whole(look.period)},
                                    {"dot_spacing", whole(look.dot_spacing)},
                                    {"radius", look.radius * unit_},
                                    {"cross_arm", look.cross_arm * unit_},
                                    {"cross_inset", look.cross_inset * unit_},
                                    {"wedge_side", look.wedge_side * unit_},
                                    {"underline_height", look.underline_height * unit_},
                                    {"pen_width", LatticeLook::pen_width * unit_},
                                    {"dot_width", LatticeLook::dot_width * unit_}})
    glUniform1f(uniform(name), single(value));
}

void CellRenderer::draw(const ImDrawList* /*list*/, const ImDrawCmd* command) {
  Call call{};
  std::memcpy(&call, command->UserCallbackData, sizeof call);
  const CellRenderer& self = *call.renderer;
  // ImGui sets the scissor for each command, so only its program and its vertex array must be restored.
  GLint program = 0;
  GLint vertex_array = 0;
  glGetIntegerv(GL_CURRENT_PROGRAM, &program);
  glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &vertex_array);
  const auto pixel = [&](float at) { return static_cast<GLint>(std::lround(at * self.density_)); };
  const ImVec4 clip = command->ClipRect;
  glScissor(pixel(clip.x), pixel(ImGui::GetIO().DisplaySize.y - clip.w), pixel(clip.z - clip.x),
            pixel(clip.w - clip.y));
  glUseProgram(self.program_);
  glBindVertexArray(self.vertex_array_);
  self.set_uniforms(self.instances_[call.instance]);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glBindVertexArray(vertex_array);
  glUseProgram(program);
}

}  // namespace gridscope::ui
