#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/base/bytes.hpp"
#include "app/base/limits.hpp"
#include "app/base/ranges.hpp"
#include "app/platform/zeroed_array.hpp"
#include "app/program/program.hpp"
#include "kernels/record/fill.hpp"

namespace gridscope {

struct Array {
  std::string name;
  record::Region region = 0;
  record::Space space = record::Space::global;
  ElementType element;
  /// The shape is counted in elements.
  Shape shape;
  record::Fill fill;
  /// If these contents are not empty, they replace `fill`.
  Bytes initial;
  /// A guessed size comes from gridscope, and not from the user.
  bool guessed = false;
  /// Local memory and the compiler's tables are not the user's arrays.
  bool users = true;
  /// This many elements at the end of each row are only there for the pitch.
  Count padding = 0;
  /// An array is partial if other launches cover what this one leaves out.
  bool partial = false;
  /// An array is preset if host code gave every element a value.
  bool preset = false;
  /// Nothing has given these bytes a value.
  Ranges unset;
  /// Where several allocations share the array, these bytes lie between them.
  Ranges gaps;
  /// An array that holds an image has this many numbers for each pixel, and the image's rows. Any other has 0.
  int channels = 0;
  bool is_text = false;
  /// The source gives a declared array its contents.
  bool has_initialiser = false;

  Dim3 pixels() const { return {shape.size.x * element.numbers() / channels, shape.size.y}; }
  Count elements() const { return shape.size.volume(); }
  bool holds(Count position) const { return position >= 0 && position < elements(); }
  Count bytes() const { return saturating_product(elements(), element.bytes); }
  /// Returns whether the user has made the array so large that only its touched parts count against the memory.
  bool is_sparse() const { return !guessed && bytes() > Count{1} << 30; }
  Density density() const { return is_sparse() ? Density::sparse : Density::dense; }
  /// Returns the element that holds this address. The element is outside the array if the address is.
  Count element_at(std::uint64_t address) const;
  /// Returns the bits of the element's first number before the launch.
  std::uint64_t initial_bits(Count position) const;
  /// Returns a letter if the array holds text and the bits are a visible one. Otherwise it returns nothing.
  std::optional<std::string> letter_of(std::uint64_t bits) const;
};

/// An index axis has the variable that is a thread's place in the data along one axis, and the data's size there.
struct IndexAxis {
  std::size_t variable;
  Count extent;
};

/// A stray pointer leads to host memory, or to device memory that has been freed.
struct StrayPointer {
  std::string name;
  bool freed = false;
};

struct Launch;

/// An attempt at an exercise is held against this launch of the reference, which has the same data.
struct Reference {
  std::shared_ptr<const Program> program;
  std::shared_ptr<const Launch> launch;
  /// This maps positions in the attempt's arrays to those in the reference's.
  std::map<std::size_t, std::size_t> arrays;
  /// See `Exercise`.
  double tolerance = 0;
  std::vector<std::string> results;
};

/// A launch is everything that an engine needs beside the program.
struct Launch {
  Shape grid;
  Shape block;
  Shape data;
  Count shared_bytes = 0;
  /// A block may have this much shared memory, which is more only if the program has asked for it.
  Count shared_limit = max_shared_bytes;
  std::vector<std::byte> arguments;
  /// The allocations come first, then the program's own symbols.
  std::vector<Array> arrays;
  /// These pointers lead to no array. The key is the region that their addresses are in.
  std::map<record::Region, StrayPointer> stray_pointers;
  /// The x axis comes first. There are no axes if no index is known.
  std::vector<IndexAxis> index;
  /// This variable numbers a thread over all axes.
  std::optional<std::size_t> global_index;
  Count max_steps = 0;
  /// A loop that is certain to end has no limit then, and each of its turns starts the count anew.
  bool trusts_bounded_loops = false;
  /// The data or the block of an assumed launch is gridscope's choice.
  bool assumed = false;
  /// These are the doubts and the remarks of the scene's guesses, for as long as the launch is the guessed one.
  std::map<std::string, std::string> doubts;
  std::map<std::string, std::string> remarks;
  /// Only an attempt at an exercise has a reference.
  std::optional<Reference> reference;

  Count blocks() const { return grid.size.volume(); }
  Count block_size() const { return block.size.volume(); }
  bool has_shared_memory() const { return std::ranges::count(arrays, record::Space::shared, &Array::space) > 0; }
  Count threads() const { return saturating_product(blocks(), block_size()); }
  Count warps_per_block() const { return ceil_div(block_size(), record::warp_size); }
  /// No GPU runs more of these blocks at once.
  Count most_resident_blocks() const {
    return std::min(max_resident_blocks, max_resident_threads / (warps_per_block() * record::warp_size));
  }
  Count warps() const { return blocks() * warps_per_block(); }

  Count warp_of(Count thread) const {
    return block_of(thread) * warps_per_block() + thread % block_size() / record::warp_size;
  }
  /// Returns the numbers of a warp's threads.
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

  /// These return a position in `arrays`.
  std::optional<std::size_t> array_in(record::Region region) const;
  std::optional<std::size_t> array_named(std::string_view name) const;
};

/// Adds the memory that the code itself declares to `launch.arrays`.
void add_symbols(const Code& code, Launch& launch);

}  // namespace gridscope
