// The work of each program here as a plain loop on one core. Build with -O2; `loops NAME` prints its seconds.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

volatile int unknown = 0;  // Added to each size, so that the compiler knows no more than it does of a kernel.

double product() {
  const int n = 1000 + unknown;
  std::vector<float> A(n * n, 1), B(n * n, 2), C(n * n);
  for (int row = 0; row < n; row++)
    for (int col = 0; col < n; col++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += A[row * n + k] * B[k * n + col];
      C[row * n + col] = sum;
    }
  return C[unknown];
}

double tiled_product() {
  const int n = 1024 + unknown, tile = 16 + unknown;
  std::vector<float> A(n * n, 1), B(n * n, 2), C(n * n);
  float a[16][16], b[16][16];
  for (int top = 0; top < n; top += tile)
    for (int left = 0; left < n; left += tile)
      for (int start = 0; start < n; start += tile) {
        for (int y = 0; y < tile; y++)
          for (int x = 0; x < tile; x++)
            a[y][x] = A[(top + y) * n + start + x], b[y][x] = B[(start + y) * n + left + x];
        for (int y = 0; y < tile; y++)
          for (int x = 0; x < tile; x++) {
            float sum = C[(top + y) * n + left + x];
            for (int k = 0; k < tile; k++) sum += a[y][k] * b[k][x];
            C[(top + y) * n + left + x] = sum;
          }
      }
  return C[unknown];
}

double blur() {
  const int width = 3840 + unknown, height = 2160 + unknown, radius = 2 + unknown;
  std::vector<unsigned char> in(width * height, 90), out(width * height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      int sum = 0, used = 0;
      for (int r = y - radius; r <= y + radius; r++)
        for (int c = x - radius; c <= x + radius; c++)
          if (r >= 0 && r < height && c >= 0 && c < width) sum += in[r * width + c], used++;
      out[y * width + x] = sum / used;
    }
  return out[unknown];
}

double sum() {
  const int n = (1 << 24) + unknown, block = 256 + unknown;
  std::vector<int> in(n, 1);
  int total = 0, part[256];
  for (int first = 0; first < n; first += block) {
    for (int t = 0; t < block; t++) part[t] = first + t < n ? in[first + t] : 0;
    for (int gap = block / 2; gap > 0; gap /= 2)
      for (int t = 0; t < block; t++)
        if (t < gap + unknown) part[t] += part[t + gap];  // Every thread tests the condition.
    total += part[0];
  }
  return total;
}

double heat() {
  const int n = 512 + unknown;
  std::vector<float> now(n * n), next(n * n);
  for (int x = 0; x < n; x++) now[x] = 100;
  for (int step = 0; step < 400; step++) {
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++) {
        int i = y * n + x;
        bool edge = x == 0 || y == 0 || x == n - 1 || y == n - 1;
        next[i] = edge ? now[i] : 0.25f * (now[i - 1] + now[i + 1] + now[i - n] + now[i + n]);
      }
    now.swap(next);
  }
  return now[n + n / 2];
}

double bodies() {
  struct Body {
    float x, y, z, vx, vy, vz;
  };
  const int n = 8192 + unknown;
  std::vector<Body> p(n);
  for (int i = 0; i < n; i++) p[i].x = i;
  for (int i = 0; i < n; i++) {
    float fx = 0, fy = 0, fz = 0;
    for (int j = 0; j < n; j++) {
      float dx = p[j].x - p[i].x, dy = p[j].y - p[i].y, dz = p[j].z - p[i].z;
      float near = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + 1e-3f), weight = near * near * near;
      fx += dx * weight, fy += dy * weight, fz += dz * weight;
    }
    p[i].vx += fx, p[i].vy += fy, p[i].vz += fz;
  }
  return p[unknown].vx;
}

int main(int count, char** arguments) {
  const std::map<std::string, double (*)()> loops = {{"product", product}, {"tiled_product", tiled_product},
                                                     {"blur", blur},       {"sum", sum},
                                                     {"heat", heat},       {"bodies", bodies}};
  if (count != 2 || !loops.count(arguments[1])) return std::puts("usage: loops NAME"), 2;
  const auto start = std::chrono::steady_clock::now();
  const double result = loops.at(arguments[1])();
  std::printf("%.3f s, result %g\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
              result);
}
