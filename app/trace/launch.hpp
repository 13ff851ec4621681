#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/base/bytes.hpp"
#include "app/base/limits.hpp"
#include "app/platform/zeroed_array.hpp"
#include "app/program/program.hpp"
#include "kernels/record/fill.hpp"

namespace gridscope {

struct Array {
  std::string name;
  record::Region region = 0;
  record::Space space = record::Space::global;
  ElementType element;
  /// In elements.
  Shape shape;
  record::Fill fill;
  /// If not empty, the contents, in place of `fill`.
  Bytes initial;
  /// Whether its size is gridscope's guess, and not the user's word.
  bool guessed = false;
  /// False for local memory and the compiler's tables.
  bool users = true;
  /// The elements at the end of each row that are only there for the pitch.
  Count padding = 0;
  /// Whether other launches see to what this one leaves out.
  bool partial = false;
  /// Whether host code gave every element a value.
  bool preset = false;

  Count elements() const { return shape.size.volume(); }
  Count bytes() const { return saturating_product(elements(), element.bytes); }
  /// Whether the user has made it so large that only the parts that are touched are to count against the memory.
  bool is_sparse() const { return !guessed && bytes() > Count{1} << 30; }
  Density density() const { return is_sparse() ? Density::sparse : Density::dense; }
  /// The element that holds this address; outside the array if the address is.
  Count element_at(std::uint64_t address) const;
  /// The bits of the element's first number before the launch.
  std::uint64_t initial_bits(Count position) const;
};

/// A variable that is a thread's place in the data along one axis, and the data's size there.
struct IndexAxis {
  std::size_t variable;
  Count extent;
};

/// A pointer to host memory, or to device memory that has been freed.
struct StrayPointer {
  std::string name;
  bool freed = false;
};

/// Everything that an engine needs beside the program.
struct Launch {
  Shape grid;
  Shape block;
  Shape data;
  Count shared_bytes = 0;
  std::vector<std::byte> arguments;
  /// The allocations, then the program's own symbols.
  std::vector<Array> arrays;
  /// The pointers that lead to no array, by the region that their addresses are in.
  std::map<record::Region, StrayPointer> stray_pointers;
  /// x first. Empty if no index is known.
  std::vector<IndexAxis> index;
  /// The variable that numbers a thread over all axes.
  std::optional<std::size_t> global_index;
  Count max_steps = 0;

  Count blocks() const { return grid.size.volume(); }
  Count block_size() const { return block.size.volume(); }
  bool has_shared_memory() const { return std::ranges::count(arrays, record::Space::shared, &Array::space) > 0; }
  Count threads() const { return saturating_product(blocks(), block_size()); }
  Count warps_per_block() const { return ceil_div(block_size(), record::warp_size); }
  Count warps() const { return blocks() * warps_per_block(); }

  Count warp_of(Count thread) const {
    return block_of(thread) * warps_per_block() + thread % block_size() / record::warp_size;
  }
  /// The numbers of a warp's threads.
  Range threads_of_warp(Count warp) const {
    const Count start = warp / warps_per_block() * block_size();
    const Count first = start + warp % warps_per_block() * record::warp_size;
    return {first, std::min(first + record::warp_size, start + block_size())};
  }
  Count block_of(Count thread) const { return thread / block_size(); }
  Dim3 block_idx(Count thread) const { return grid.size.position(block_of(thread)); }
  Dim3 thread_idx(Count thread) const { return block.size.position(thread % block_size()); }
  Count thread_number(const Dim3& block_idx, const Dim3& thread_idx) const {
    return grid.size.number(block_idx) * block_size() + block.size.number(thread_idx);
  }

  /// A position in `arrays`.
  std::optional<std::size_t> array_in(record::Region region) const;
  std::optional<std::size_t> array_named(std::string_view name) const;
};

/// Adds the memory that the code itself declares to `launch.arrays`.
void add_symbols(const Code& code, Launch& launch);

}  // namespace gridscope
