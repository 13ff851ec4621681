#version 330 core
// A lattice of cells is a parallelogram on the screen. Lengths are in pixels.

uniform vec2 viewport;
// `place` holds the corner, and then the lengths of the two sides.
uniform vec4 place;
// `sides` holds the unit vectors along the two sides.
uniform vec4 sides;

out vec2 local;

void main() {
  local = vec2(gl_VertexID & 1, gl_VertexID >> 1) * place.zw;
  vec2 pixel = place.xy + sides.xy * local.x + sides.zw * local.y;
  gl_Position = vec4((pixel / viewport * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
