// The toolkit's libraries beside a kernel of one's own.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>

#include <cstdio>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

namespace cg = cooperative_groups;

__global__ void sums(int* values, int* results) {
  using Reduce = cub::BlockReduce<int, 96>;
  using Scan = cub::BlockScan<int, 96>;
  __shared__ union {
    Reduce::TempStorage reduce;
    Scan::TempStorage scan;
  } room;
  const int t = threadIdx.x, value = values[t];
  const int total = Reduce(room.reduce).Sum(value);
  __syncthreads();
  Scan(room.scan).InclusiveSum(value, values[t]);
  const int largest = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), value, cg::greater<int>());
  curandState state;
  curand_init(1, 0, 0, &state);
  const float chance = curand_uniform(&state);
  if (t == 0) results[0] = total, results[1] = largest, results[2] = chance > 0 && chance <= 1;
}

int main() {
  thrust::device_vector<int> values(96), results(3);
  thrust::sequence(values.begin(), values.end());
  sums<<<1, 96>>>(values.data().get(), results.data().get());
  printf("%d %d %d %d\n", int(results[0]), int(results[1]), int(results[2]),
         thrust::reduce(values.begin(), values.end()));
}
