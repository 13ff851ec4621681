#include "tests/support/enumeration.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace gridscope::testing {
namespace {

using Triple = std::array<Count, 3>;

std::vector<Triple> x_fastest(const Triple& size) {
  std::vector<Triple> all;
  for (Count z = 0; z < size[2]; ++z) {
    for (Count y = 0; y < size[1]; ++y) {
      for (Count x = 0; x < size[0]; ++x) all.push_back({x, y, z});
    }
  }
  return all;
}

struct Thread {
  /// The last is `i`.
  std::vector<Count> variables;
  bool outside;
};

Thread thread_of(const Scene& scene, const Triple& block, const Triple& thread, Count block_number, Count in_block) {
  const auto [nx, ny, nz] = scene.data.size;
  const auto [bx, by, bz] = scene.block.size;
  const Count x = block[0] * bx + thread[0];
  const Count y = block[1] * by + thread[1];
  const Count z = block[2] * bz + thread[2];
  if (scene.lesson == "vector") return {{x}, x >= nx};
  if (scene.lesson == "image") return {{x, y, y * nx + x}, x >= nx || y >= ny};
  if (scene.lesson == "volume") return {{x, y, z, z * nx * ny + y * nx + x}, x >= nx || y >= ny || z >= nz};
  const Count i = block_number * bx * by * bz + in_block;
  return {{block_number, in_block, bx * by * bz, i}, i >= nx};
}

}  // namespace

Enumeration enumerate(const Scene& scene) {
  const std::map<std::string, std::string> names = {
      {"vector", "i"}, {"image", "col,row,i"}, {"volume", "x,y,z,i"}, {"flat", "b,t,size,i"}};
  Enumeration all{
      .csv = "blockIdx.x,blockIdx.y,blockIdx.z,threadIdx.x,threadIdx.y,threadIdx.z,warp,lane,status,out_of_bounds," +
             names.at(scene.lesson) + "\n",
      .counts = {{"threads/active", 0}, {"threads/filtered", 0}, {"threads/illegal_access", 0}}};
  all.writers.resize(scene.data.size.x * scene.data.size.y * scene.data.size.z);
  Triple grid = {1, 1, 1};
  for (int axis = 0; axis < scene.grid.rank; ++axis) grid[axis] = std::stoll(scene.grid.expressions[axis]);
  const std::vector<Triple> threads = x_fastest({scene.block.size.x, scene.block.size.y, scene.block.size.z});

  Count block_number = 0;
  for (const Triple& block : x_fastest(grid)) {
    std::vector<bool> filtered;
    for (Count t = 0; t < std::ssize(threads); ++t) {
      const Thread thread = thread_of(scene, block, threads[t], block_number, t);
      const Count i = thread.variables.back();
      filtered.push_back(scene.guarded && thread.outside);
      const std::string status = filtered.back()                ? "filtered"
                                 : i >= std::ssize(all.writers) ? "illegal_access"
                                                                : "active";
      if (status == "active") all.writers[i].push_back(all.counts["threads/launched"]);
      ++all.counts["threads/launched"];
      ++all.counts["threads/" + status];
      all.counts["threads/out_of_bounds"] += thread.outside ? 1 : 0;
      all.csv += fmt::format("{},{},{},{},{},{:d},{}\n", fmt::join(block, ","), fmt::join(threads[t], ","), t / 32,
                             t % 32, status, thread.outside, fmt::join(thread.variables, ","));
    }
    for (Count first = 0; first < std::ssize(threads); first += 32) {
      const Count lanes = std::min<Count>(32, std::ssize(threads) - first);
      const Count stopped = std::count(filtered.begin() + first, filtered.begin() + first + lanes, true);
      ++all.counts["warps/launched"];
      all.counts["warps/idle"] += stopped == lanes ? 1 : 0;
      all.counts["warps/divergent"] += stopped > 0 && stopped < lanes ? 1 : 0;
    }
    all.idle_blocks += std::count(filtered.begin(), filtered.end(), false) == 0 ? 1 : 0;
    ++block_number;
  }
  return all;
}

}  // namespace gridscope::testing
