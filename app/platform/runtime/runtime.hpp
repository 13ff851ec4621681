#pragma once

// Whole programs link against this library in place of CUDA's. It knows nothing of CUDA's rules: it passes each call to
// gridscope. Any compiler must be able to link it, so it uses only the C library.

#include <cstddef>

#include "app/platform/runtime/protocol.hpp"

namespace gridscope::runtime {

/// Returns a call with the caller's frames.
Call call_here(const char* name, const Words& words);
/// Returns the call's result.
Word send_call(const Call& call);
/// Returns whether this thread is making a call.
bool is_in_call();

Lack lack_so_far();

enum class Use : std::uint8_t { reading, writing };
/// Returns how many of the bytes from `address` on allow this use.
std::size_t reachable(Word address, std::size_t bytes, Use use);
/// From here on gridscope is told of a crash.
void watch_for_crashes();
/// From here on gridscope is told where this thread is, after each half second that it computes.
void watch_for_long_runs();

struct Block {
  Word start;
  Word bytes;
};

/// Returns zeros if no block is known there.
Block heap_block_at(Word address);

template <class T>
T* at(Word address) {
  return reinterpret_cast<T*>(address);
}

inline Word word_of(const void* pointer) { return reinterpret_cast<Word>(pointer); }

}  // namespace gridscope::runtime
