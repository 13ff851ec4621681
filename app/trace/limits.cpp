#include "app/trace/limits.hpp"

#include "app/base/words.hpp"

namespace gridscope {
namespace {

Shape clamped(Shape shape, const Dim3& limit) {
  for (int axis = 0; axis < axes; ++axis) shape.size[axis] = std::clamp<Count>(shape.size[axis], 1, limit[axis]);
  return shape;
}

/// Shrinks the longest axis first, so that 64 × 64 becomes 32 × 32 and not 64 × 16.
Shape nearest_block(const Shape& block) {
  Shape nearest = clamped(block, max_block);
  Dim3& size = nearest.size;
  while (size.volume() > max_block_size) --size[size.longest_axis()];
  return nearest;
}

std::optional<std::string> axis_out_of_range(std::string_view name, const Dim3& size, const Dim3& limit) {
  for (int axis = 0; axis < axes; ++axis) {
    const std::string fact = fmt::format("{}.{} is {}", name, axis_name(axis), grouped(size[axis]));
    if (size[axis] < 1) return fact + ", and must be at least 1.";
    if (size[axis] > limit[axis]) return fmt::format("{}, and can be at most {}.", fact, grouped(limit[axis]));
  }
  return std::nullopt;
}

}  // namespace

std::string Refusal::sentence() const {
  if (!nearest) return reason;
  return fmt::format("{} The nearest legal {} is {}.", reason, blame == Blame::block ? "block" : "grid",
                     product_text(nearest->size, nearest->rank));
}

std::optional<Refusal> refusal_of_block(const Shape& block) {
  std::optional<std::string> reason = axis_out_of_range("blockDim", block.size, max_block);
  const bool axes_allowed = !reason || (block.rank == 1 && block.size.x > 0);
  if (axes_allowed && block.size.volume() > max_block_size) {
    const std::string product = block.rank > 1 ? product_text(block.size, block.rank) + " = " : "";
    reason = fmt::format("A block can have at most {} threads, and this one has {}{}.", grouped(max_block_size),
                         product, grouped(block.size.volume()));
  }
  return reason ? std::optional(Refusal{Blame::block, *reason, nearest_block(block)}) : std::nullopt;
}

std::optional<Refusal> refusal_of(const Code& code, const Launch& launch) {
  if (std::optional<Refusal> refusal = refusal_of_block(launch.block)) return refusal;
  if (code.most_threads > 0 && launch.block_size() > code.most_threads) {
    return Refusal{Blame::block, fmt::format("The block has {}, and the kernel's __launch_bounds__ allow {}.",
                                             counted(launch.block_size(), "thread"), grouped(code.most_threads))};
  }
  if (const std::optional<std::string> reason = axis_out_of_range("gridDim", launch.grid.size, max_grid)) {
    return Refusal{Blame::grid, *reason, clamped(launch.grid, max_grid)};
  }
  Count shared = std::min(launch.shared_bytes, std::numeric_limits<Count>::max() / 2);
  for (const Symbol& symbol : code.symbols) shared += symbol.space == record::Space::shared ? symbol.bytes : 0;
  if (shared <= launch.shared_limit) return std::nullopt;
  const std::string_view advice = launch.shared_bytes > 0 && shared <= max_opt_in_shared_bytes
                                      ? " A kernel gets more only through cudaFuncSetAttribute."
                                      : "";
  return Refusal{Blame::nothing,
                 fmt::format("A block can have at most {} bytes of shared memory, and this one has {}.{}",
                             grouped(launch.shared_limit), grouped(shared), advice)};
}

void require_within_limits(const Shape& data) {
  if (data.size.volume() <= max_elements) return;
  throw Error(Blame::data, "The data has {} elements, and gridscope takes at most {}.",
              product_text(data.size, data.rank), grouped(max_elements));
}

void require_within_limits(const Launch& launch) {
  require_within_limits(launch.data);
  if (launch.threads() > max_threads) {
    throw Error(Blame::grid, "This launch has {} blocks of {}, and gridscope runs at most {} threads.",
                product_text(launch.grid.size, launch.grid.rank), counted(launch.block_size(), "thread"),
                grouped(max_threads));
  }
  for (const Array& array : launch.arrays) {
    if (array.bytes() <= max_array_bytes) continue;
    throw Error(array.guessed ? Blame::data : Blame::nothing,
                "{} would take {}, which is larger than the {} that gridscope allows for an array.", array.name,
                bytes_text(array.bytes()), bytes_text(max_array_bytes));
  }
}

}  // namespace gridscope
