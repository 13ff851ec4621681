#include <cmath>
#include <cstdio>
#include <vector>

struct Body {
  float x, y, z, vx, vy, vz;
};

__global__ void pull(Body* p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float fx = 0, fy = 0, fz = 0;
  for (int j = 0; j < n; j++) {
    float dx = p[j].x - p[i].x, dy = p[j].y - p[i].y, dz = p[j].z - p[i].z;
    float near = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-3f), weight = near * near * near;
    fx += dx * weight, fy += dy * weight, fz += dz * weight;
  }
  p[i].vx += fx, p[i].vy += fy, p[i].vz += fz;
}

int main() {
  const int n = 8192;
  std::vector<Body> bodies(n);
  for (int i = 0; i < n; i++) bodies[i] = {float(i), 0, 0, 0, 0, 0};
  Body* p;
  cudaMalloc(&p, n * sizeof(Body));
  cudaMemcpy(p, bodies.data(), n * sizeof(Body), cudaMemcpyHostToDevice);
  pull<<<n / 128, 128>>>(p, n);
  cudaMemcpy(bodies.data(), p, n * sizeof(Body), cudaMemcpyDeviceToHost);
  puts(std::fabs(bodies.front().vx + bodies.back().vx) < 1e-2f && bodies.front().vx > 1 ? "PASS" : "FAIL");
  cudaFree(p);
}
