// What Clang must know of cooperative groups to parse a source. NVRTC gets the toolkit's own header.

namespace cooperative_groups {

struct thread_group {
  void sync() const;
  unsigned size() const, num_threads() const, thread_rank() const;
};
struct thread_block : thread_group {
  dim3 group_index() const, thread_index() const, group_dim() const, dim_threads() const;
};
struct grid_group : thread_group {
  size_t block_rank() const, num_blocks() const;
};
struct coalesced_group : thread_group {
  unsigned meta_group_rank() const, meta_group_size() const, ballot(int) const;
  int any(int) const, all(int) const;
  template <class T> T shfl(T, int) const;
  template <class T> T shfl_up(T, int) const;
  template <class T> T shfl_down(T, int) const;
  template <class T> T shfl_xor(T, int) const;
};
template <unsigned Size, class Parent = void> struct thread_block_tile : coalesced_group {};

thread_block this_thread_block();
grid_group this_grid();
coalesced_group coalesced_threads();
template <unsigned Size> thread_block_tile<Size> tiled_partition(thread_group);
thread_group tiled_partition(thread_group, unsigned);
void sync(thread_group);

template <class T> struct plus {};
template <class T> struct less {};
template <class T> struct greater {};
template <class T, class Operation> T reduce(thread_group, T, Operation);

}
