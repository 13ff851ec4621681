// The groups within one block, and the grid's numbering. No engine can make a whole grid wait, so it has no sync().

namespace cooperative_groups {

struct thread_block {
  __device__ static void sync() { __syncthreads(); }
  __device__ static unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  __device__ static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static dim3 group_index() { return blockIdx; }
  __device__ static dim3 thread_index() { return threadIdx; }
  __device__ static dim3 group_dim() { return blockDim; }
  __device__ static dim3 dim_threads() { return blockDim; }
};

struct grid_group {
  __device__ static size_t block_rank() { return (size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  __device__ static size_t num_blocks() { return size_t(gridDim.x) * gridDim.y * gridDim.z; }
  __device__ static size_t thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  __device__ static size_t size() { return num_blocks() * thread_block::size(); }
  __device__ static size_t num_threads() { return size(); }
};

template <unsigned Size, class Parent = void>
struct thread_block_tile {
  static_assert(Size > 0 && 32 % Size == 0, "a tile must have 1, 2, 4, 8, 16 or 32 threads");
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  __device__ static unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
  __device__ static unsigned meta_group_size() { return (thread_block::size() + Size - 1) / Size; }
  __device__ static void sync() { __syncwarp(lanes()); }
  template <class T> __device__ static T shfl(T x, int from) { return __shfl_sync(lanes(), x, from, Size); }
  template <class T> __device__ static T shfl_up(T x, int by) { return __shfl_up_sync(lanes(), x, by, Size); }
  template <class T> __device__ static T shfl_down(T x, int by) { return __shfl_down_sync(lanes(), x, by, Size); }
  template <class T> __device__ static T shfl_xor(T x, int bits) { return __shfl_xor_sync(lanes(), x, bits, Size); }
  __device__ static int any(int vote) { return __any_sync(lanes(), vote); }
  __device__ static int all(int vote) { return __all_sync(lanes(), vote); }
  __device__ static unsigned ballot(int vote) { return (__ballot_sync(lanes(), vote) & lanes()) >> first_lane(); }

 private:
  __device__ static unsigned first_lane() { return thread_block::thread_rank() % 32 / Size * Size; }
  __device__ static unsigned lanes() { return ~0U >> (32 - Size) << first_lane(); }
};

// A block, or a tile whose size is a value.
struct thread_group {
  __device__ thread_group(thread_block) {}
  __device__ explicit thread_group(unsigned threads) : tile(threads) {}
  template <unsigned Size> __device__ thread_group(thread_block_tile<Size>) : tile(Size) {}
  __device__ unsigned size() const { return tile ? tile : thread_block::size(); }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned thread_rank() const { return thread_block::thread_rank() % size(); }
  __device__ void sync() const {
    if (tile) __syncwarp(~0U >> (32 - tile) << thread_block::thread_rank() % 32 / tile * tile);
    else __syncthreads();
  }

 private:
  unsigned tile = 0;
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline grid_group this_grid() { return {}; }
template <unsigned Size> __device__ thread_block_tile<Size> tiled_partition(thread_group) { return {}; }
__device__ inline thread_group tiled_partition(thread_group, unsigned size) { return thread_group(size); }
template <class Group> __device__ void sync(Group group) { group.sync(); }

}  // namespace cooperative_groups
