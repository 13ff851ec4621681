#version 330 core
// This shader paints one pixel of a cell, so the cost of a frame does not depend on how many threads the cells stand
// for. All colours and sizes come from app/draw/cell_look.cpp. Lengths are in pixels.

// The table has an entry for each pixel along a side of a lattice: the nearest column or row, and where that starts and
// ends. It also has an entry for each look: the fill, the outline and the pattern as 0xRRGGBB, and the marks.
uniform sampler2D lookups;
// Each cell holds the number of its look.
uniform usampler2D cells;
// The columns, the rows and the looks start at these entries of `lookups`, and the lattice at this one of `cells`.
uniform ivec4 starts;
uniform int cells_in_row;

uniform vec4 place;
uniform vec4 sides;
uniform bool joined;
uniform float light;
uniform float opacity;
uniform int fault_colour;

// These are the members of `LatticeLook`.
uniform float gap;
uniform float radius;
uniform float outline_width;
uniform float period;
uniform float dot_spacing;
uniform bool marks_repeat;
uniform float cross_arm;
uniform float cross_inset;
uniform float wedge_side;
uniform float underline_height;
uniform float pen_width;
uniform float dot_width;

in vec2 local;
out vec4 colour;

// These are the bits of `cell_mark`.
const int RISING_LINES = 1;
const int FALLING_LINES = 2;
const int DOTS = 4;
const int CROSS = 8;
const int WEDGE = 16;
const int UNDERLINE = 32;
const float DIAGONAL = 0.7071;

// The tables are wrapped into rows of 1024, because OpenGL 3.3 promises no longer ones.
ivec2 wrapped(int index) { return ivec2(index & 1023, index >> 10); }

vec3 unpacked(int rgb) { return vec3(ivec3(rgb >> 16, rgb >> 8, rgb) & 255) / 255.0; }

// Returns how much of this pixel is inside a shape whose edge is `distance` away. The distance is negative inside.
float cover(float distance) { return clamp(0.5 - distance, 0.0, 1.0); }

float stripes(float along) { return cover(abs(mod(along, period) - period / 2.0) * DIAGONAL - pen_width / 2.0); }

vec3 look_up(int start, float along, float side) {
  vec3 entry = texelFetch(lookups, wrapped(start + int(clamp(along, 0.0, side - 0.01))), 0).xyz;
  // On a slanted lattice a cell can end part of the way through a pixel.
  float nudge = along < entry.y ? -1.0 : along > entry.z ? 1.0 : 0.0;
  if (!joined || nudge == 0.0) return entry;
  return texelFetch(lookups, wrapped(start + int(clamp(along + nudge, 0.0, side - 0.01))), 0).xyz;
}

float pattern_cover(int marks) {
  vec2 screen = gl_FragCoord.xy;
  float covered = 0.0;
  if ((marks & RISING_LINES) != 0) covered = stripes(screen.x - screen.y);
  if ((marks & FALLING_LINES) != 0) covered = max(covered, stripes(screen.x + screen.y));
  if ((marks & DOTS) != 0)
    covered = cover(length(mod(screen, dot_spacing) - floor(dot_spacing / 2.0) - 0.5) - dot_width / 2.0);
  return covered;
}

// `at` is this pixel's place in a cell of this size.
float fault_cover(int marks, vec2 at, vec2 size) {
  if (marks_repeat) {
    at = mod(vec2(gl_FragCoord.x, -gl_FragCoord.y), period);
    size = vec2(period);
  }
  float covered = 0.0;
  if ((marks & CROSS) != 0) {
    vec2 away = abs(at - (cross_inset > 0.0 ? vec2(cross_inset, size.y - cross_inset) : size / 2.0));
    covered = cover(max(abs(away.x - away.y) * DIAGONAL - pen_width / 2.0, max(away.x, away.y) - cross_arm));
  }
  if ((marks & WEDGE) != 0) covered = max(covered, cover((size.x - at.x + at.y - wedge_side) * DIAGONAL));
  if ((marks & UNDERLINE) != 0) covered = max(covered, cover(size.y - at.y - underline_height));
  return covered;
}

void main() {
  vec3 column = look_up(starts.x, local.x, place.z);
  vec3 row = look_up(starts.y, local.y, place.w);
  int number = int(texelFetch(cells, wrapped(starts.w + int(row.x) * cells_in_row + int(column.x)), 0).r);
  // A colour of -1 is no colour.
  ivec4 look = ivec4(texelFetch(lookups, wrapped(starts.z + number), 0));

  vec2 size = vec2(column.z - column.y, row.z - row.y) - gap;
  vec2 at = local - vec2(column.y, row.y) - floor(gap / 2.0);
  vec2 corner = abs(at - size / 2.0) - size / 2.0 + radius;
  float edge = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - radius;
  // On a slanted lattice the edge is nearer on the screen than along the side. Joined cells share their outline.
  float slant = abs(sides.x * sides.w - sides.y * sides.z);
  float on_outline = look.y < 0 ? 0.0 : 1.0 - cover(edge * slant + (joined ? outline_width / 2.0 : outline_width));

  vec3 paint = mix(unpacked(look.x), unpacked(look.z), pattern_cover(look.w));
  paint = mix(paint, unpacked(look.y), on_outline);
  paint = mix(paint, unpacked(fault_colour), fault_cover(look.w, at, size));
  colour = vec4(paint * light, look.x < 0 ? 0.0 : joined ? opacity : cover(edge) * opacity);
}
