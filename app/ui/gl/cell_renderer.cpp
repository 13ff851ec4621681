#include "app/ui/gl/cell_renderer.hpp"

#include <imgui.h>

#include <cstring>

#include "app/platform/files.hpp"

namespace gridscope::ui {
namespace {

/// As in shaders/cells.frag.
constexpr GLsizei table_width = 1024;

constexpr float single(double value) { return static_cast<float>(value); }

template <class Texel>
void upload_table(const GlObject& texture, std::vector<Texel>& texels, GLint stored_as, GLenum format, GLenum type) {
  const auto rows = static_cast<GLsizei>(texels.size() / table_width + 1);
  texels.resize(static_cast<std::size_t>(rows) * table_width);
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexImage2D(GL_TEXTURE_2D, 0, stored_as, table_width, rows, 0, format, type, texels.data());
}

void set_colours(GLuint program, const char* name, const Theme& theme, Colour Swatch::* which) {
  std::vector<Swatch> swatches(theme.hues.begin(), theme.hues.end());
  swatches.insert(swatches.end(), {theme.filtered, theme.illegal, theme.unwritten, {theme.paper, theme.hatch}});
  std::vector<float> values;
  for (const Swatch& swatch : swatches) {
    const Colour colour = swatch.*which;
    for (const int part : {colour.red(), colour.green(), colour.blue()}) values.push_back(single(part / 255.0));
  }
  glUniform3fv(glGetUniformLocation(program, name), static_cast<GLsizei>(swatches.size()), values.data());
}

}  // namespace

CellRenderer::CellRenderer() {
  link_program(program_, resource_path("shaders/cells.vert"), resource_path("shaders/cells.frag"));
}

void CellRenderer::begin_frame(const Theme& theme, double unit) {
  const ImGuiIO& io = ImGui::GetIO();
  density_ = io.DisplayFramebufferScale.x;
  unit_ = unit * density_;
  instances_.clear();
  lookups_.clear();
  codes_.clear();
  const GLuint program = program_.name();
  glUseProgram(program);
  glUniform2f(glGetUniformLocation(program, "viewport"), single(io.DisplaySize.x * density_),
              single(io.DisplaySize.y * density_));
  glUniform1f(glGetUniformLocation(program, "unit"), single(unit_));
  glUniform1i(glGetUniformLocation(program, "lookups"), 1);
  glUniform1i(glGetUniformLocation(program, "codes"), 2);
  set_colours(program, "pale", theme, &Swatch::pale);
  set_colours(program, "strong", theme, &Swatch::strong);
}

Interval CellRenderer::add_lookup(const std::vector<Interval>& intervals, double origin, Interval visible, bool snap) {
  // Upright cells start and end on whole pixels, which keeps them sharp.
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

void CellRenderer::add(ImDrawList& list, const Cells& cells, double opacity) {
  if (cells.codes.empty()) return;
  const bool upright = cells.across == Point{1, 0} && cells.down == Point{0, 1};
  const Point origin = cells.origin * unit_;
  const ImVec2 low = list.GetClipRectMin();
  const ImVec2 high = list.GetClipRectMax();
  // A slanted lattice comes cut to what can be seen.
  constexpr Interval everything{-1e9, 1e9};
  const auto columns_start = static_cast<GLint>(lookups_.size());
  const Interval across = add_lookup(cells.columns, origin.x,
                                     upright ? Interval{low.x * density_, high.x * density_} : everything, upright);
  const auto rows_start = static_cast<GLint>(lookups_.size());
  const Interval down =
      add_lookup(cells.rows, origin.y, upright ? Interval{low.y * density_, high.y * density_} : everything, upright);
  if (across.length() <= 0 || down.length() <= 0) return;

  const Point corner = origin + cells.across * across.from + cells.down * down.from;
  instances_.push_back(
      {{single(corner.x), single(corner.y), single(across.length()), single(down.length())},
       {single(cells.across.x), single(cells.across.y), single(cells.down.x), single(cells.down.y)},
       {static_cast<float>(cells.style), single(cells.light), single(cells.shorter_side()), single(opacity)},
       {columns_start, rows_start, static_cast<GLint>(codes_.size()), static_cast<GLint>(cells.columns.size())}});
  codes_.insert(codes_.end(), cells.codes.begin(), cells.codes.end());
  Call call{this, instances_.size() - 1};
  list.AddCallback(draw, &call, sizeof call);
}

void CellRenderer::upload() {
  glActiveTexture(GL_TEXTURE1);
  upload_table(lookup_texture_, lookups_, GL_RGBA32F, GL_RGBA, GL_FLOAT);
  glActiveTexture(GL_TEXTURE2);
  upload_table(code_texture_, codes_, GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT);
  glActiveTexture(GL_TEXTURE0);
}

void CellRenderer::draw(const ImDrawList* /*list*/, const ImDrawCmd* command) {
  Call call{};
  std::memcpy(&call, command->UserCallbackData, sizeof call);
  const CellRenderer& self = *call.renderer;
  const Instance& instance = self.instances_[call.instance];
  // Only the program and the vertex array are ImGui's to restore; it sets the scissor for each command.
  GLint program = 0;
  GLint vertex_array = 0;
  glGetIntegerv(GL_CURRENT_PROGRAM, &program);
  glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &vertex_array);
  const auto pixel = [&](float at) { return static_cast<GLint>(std::lround(at * self.density_)); };
  const ImVec4 clip = command->ClipRect;
  glScissor(pixel(clip.x), pixel(ImGui::GetIO().DisplaySize.y - clip.w), pixel(clip.z - clip.x),
            pixel(clip.w - clip.y));
  glUseProgram(self.program_.name());
  glBindVertexArray(self.vertex_array_.name());
  const auto uniform = [&](const char* name) { return glGetUniformLocation(self.program_.name(), name); };
  glUniform4fv(uniform("place"), 1, instance.place.data());
  glUniform4fv(uniform("sides"), 1, instance.sides.data());
  glUniform4fv(uniform("look"), 1, instance.look.data());
  glUniform4iv(uniform("starts"), 1, instance.starts.data());
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glBindVertexArray(vertex_array);
  glUseProgram(program);
}

}  // namespace gridscope::ui
