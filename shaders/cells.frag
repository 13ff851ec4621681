#version 330 core
// Draws a pixel of a cell. A frame costs what its pixels cost, however many threads the cells stand for.
// Each kind of cell has a mark as well as a colour. Where a cell is too small for its mark, the mark is repeated across
// the screen as a pattern. app/export/cell_shapes.cpp draws the same marks as shapes.

// For each pixel along a side of a lattice: the nearest column or row, and where that starts and ends.
uniform sampler2D lookups;
uniform usampler2D codes;
// Pixels in one of the figure's units.
uniform float unit;
// The four hues, then filtered, illegal, unwritten, and the paper with the hatching.
uniform vec3 pale[8];
uniform vec3 strong[8];

uniform vec4 place;
uniform vec4 sides;
// The style, the light, the shorter side of a cell in units, and the opacity. Marks go by that side and not by the
// cell's own pixels, so that all cells of a lattice look alike.
uniform vec4 look;
// Where the column lookup, the row lookup and the codes start, and how many codes are in a row.
uniform ivec4 starts;

in vec2 local;
out vec4 colour;

// As in app/figure/figure.hpp.
const uint FILTERED = 16u;
const uint ILLEGAL = 32u;
const uint UNWRITTEN = 64u;
const uint SEVERAL = 128u;
const uint STRAY = 256u;
const uint READ_ONLY = 512u;
const uint DIVERGENT = 1024u;
const float TILES = 0.0;
const float JOINED = 2.0;
const float FIELD = 3.0;

// The tables are wrapped into rows of 1024, as OpenGL 3.3 promises no longer ones.
ivec2 wrapped(int index) { return ivec2(index & 1023, index >> 10); }

// How much of this pixel is inside a shape whose edge is `distance` away, negative inside.
float cover(float distance) { return clamp(0.5 - distance, 0.0, 1.0); }

float stripes(float along, float period, float width) {
  return cover(abs(mod(along, period) - period / 2.0) * 0.7071 - width / 2.0);
}

float cross_mark(vec2 at, float arm, float width) {
  vec2 folded = abs(at);
  return cover(max(abs(folded.x - folded.y) * 0.7071 - width / 2.0, max(folded.x, folded.y) - arm));
}

vec3 look_up(int start, float along, float side) {
  vec3 entry = texelFetch(lookups, wrapped(start + int(clamp(along, 0.0, side - 0.01))), 0).xyz;
  // On a slanted lattice a cell can end part of the way through a pixel.
  float nudge = along < entry.y ? -1.0 : along > entry.z ? 1.0 : 0.0;
  if (look.x != JOINED || nudge == 0.0) return entry;
  return texelFetch(lookups, wrapped(start + int(clamp(along + nudge, 0.0, side - 0.01))), 0).xyz;
}

void main() {
  vec3 column = look_up(starts.x, local.x, place.z);
  vec3 row = look_up(starts.y, local.y, place.w);
  uint code = texelFetch(codes, wrapped(starts.z + int(row.x) * starts.w + int(column.x)), 0).r;

  bool joined = look.x == JOINED;
  vec2 size = vec2(column.z - column.y, row.z - row.y);
  float shorter = look.x == FIELD ? 2.0 : look.z;
  float roomy = smoothstep(4.0, 11.0, shorter);
  // Gaps between small cells would break up their pattern.
  bool parted = !joined && look.x != FIELD && ((code & ~(READ_ONLY | DIVERGENT)) < FILTERED || shorter >= 5.0);
  vec2 gap = vec2(parted ? max(1.0, floor(min(shorter * 0.075, 3.0) * unit)) : 0.0);
  vec2 at = local - vec2(column.y, row.y) - floor(gap / 2.0);
  size -= gap;
  float radius = joined ? 0.0 : min(shorter * 0.14, 5.0) * unit * roomy;
  vec2 corner = abs(at - size / 2.0) - size / 2.0 + radius;
  float edge = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - radius;

  vec4 hues = vec4(uvec4(code, code >> 1, code >> 2, code >> 3) & 1u);
  // Any mix of blocks gets one neutral colour, as different mixes side by side would show bands that mean nothing.
  if (dot(hues, vec4(1.0)) > 1.0) hues = vec4(0.25);
  vec3 line = hues.x * strong[0] + hues.y * strong[1] + hues.z * strong[2] + hues.w * strong[3];
  vec3 fill = hues.x * pale[0] + hues.y * pale[1] + hues.z * pale[2] + hues.w * pale[3];
  fill = mix(fill, line, (joined ? 0.06 : 0.17) * (1.0 - roomy));

  vec2 screen = gl_FragCoord.xy;
  float hairline = max(1.0, floor(unit + 0.3));
  float period = floor(mix(6.0, 8.0, step(18.0, shorter)) * unit + 0.5);
  float outlined = look.x == TILES ? 0.0 : 0.6;
  // Marks fade as cells grow, so that the labels over them stay easy to read.
  float labelled = smoothstep(14.0, 24.0, shorter);
  if ((code & READ_ONLY) != 0u) {
    fill = mix(fill, pale[7], mix(0.45, 0.72, roomy));
    outlined = joined ? 0.45 : 0.4;
  }
  if ((code & DIVERGENT) != 0u) {
    line = strong[6];
    fill = mix(pale[6], line, mix(0.55, 0.38, roomy));
  }
  if ((code & ILLEGAL) != 0u) {
    line = strong[5];
    fill = mix(pale[5], line, 0.3 * (1.0 - roomy));
    float arm = clamp(shorter * 0.09, shorter >= 17.0 ? 2.4 : 1.6, 7.0) * unit;
    float inset = arm + clamp(shorter * 0.1, 1.2, 3.0) * unit;
    float mark = shorter >= 13.0  ? cross_mark(at - vec2(inset, size.y - inset), arm, 1.3 * unit)
                 : shorter >= 5.0 ? cross_mark(at - size / 2.0, shorter * 0.22 * unit, 1.1 * unit)
                                  : max(stripes(screen.x + screen.y, period, 1.2 * unit), stripes(screen.x - screen.y, period, 1.2 * unit));
    fill = mix(fill, line, mark);
    outlined = 0.75;
  } else if ((code & (FILTERED | DIVERGENT)) == (FILTERED | DIVERGENT)) {
    fill = mix(pale[6], line, look.x == FIELD ? 0.55 : 0.12);
    fill = mix(fill, line, stripes(screen.x - screen.y, period, 1.25 * unit) * mix(0.8, 0.4, labelled));
    outlined = look.x == TILES ? 0.45 : 0.85;
  } else if ((code & FILTERED) != 0u) {
    vec3 amber = strong[7];
    line = mix(strong[4], amber, 0.6);
    fill = mix(pale[4], amber, 0.2 * (1.0 - roomy));
    fill = mix(fill, mix(line, amber, roomy), stripes(screen.x - screen.y, period, 1.25 * unit) * mix(0.8, 0.5, labelled));
    outlined = look.x == TILES ? 0.45 : 0.85;
  } else if ((code & UNWRITTEN) != 0u) {
    line = strong[6];
    fill = mix(pale[6], line, 0.12 * (1.0 - roomy));
    float spacing = floor(period * 0.7 + 0.5);
    fill = mix(fill, line, cover(length(mod(screen, spacing) - floor(spacing / 2.0) - 0.5) - 0.95 * unit) * mix(0.9, 0.45, labelled));
    outlined = 0.45;
  }

  float wedge = clamp(shorter * 0.34, min(5.5, shorter * 0.65), 26.0) * unit;
  vec2 tile = mod(vec2(screen.x, -screen.y), period);
  if ((code & SEVERAL) != 0u) {
    float mark = shorter >= 5.0 ? cover((size.x - at.x + at.y - wedge) * 0.7071) : cover((period * 0.15 - tile.x + tile.y) * 0.7071);
    fill = mix(fill, strong[5], mark);
  }
  if ((code & STRAY) != 0u) {
    float mark = shorter >= 5.0 ? cover(size.y - at.y - clamp(shorter * 0.13, 1.3, 10.0) * unit) : cover(tile.y - period * 0.25);
    fill = mix(fill, strong[5], mark);
  }

  // Joined cells share their line. On a slanted lattice the edge is nearer on the screen than along the side.
  float slant = abs(sides.x * sides.w - sides.y * sides.z);
  float on_edge = 1.0 - cover(edge * slant + (joined ? hairline * 0.55 : hairline));
  fill = mix(fill, line, on_edge * outlined * smoothstep(joined ? 2.5 : 6.0, 12.0, shorter));
  colour = vec4(fill * look.y, code == 0u ? 0.0 : joined ? look.w : cover(edge) * look.w);
}
