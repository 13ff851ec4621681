#pragma once

// These functions are about the memory, the limits and the surroundings of this process.

#include <cstddef>

namespace gridscope {

/// From here on, allocations that would take this process past `bytes` fail.
void limit_own_memory(std::size_t bytes);
/// From here on, this process can open no file. Returns whether that holds.
bool give_up_files();
/// Returns the most physical memory that this process has held.
std::size_t peak_memory();
/// Returns the machine's memory, or as much of it as this process is allowed.
std::size_t machine_memory();

/// Returns whether a person is likely to be reading stderr as it is written.
bool errors_go_to_terminal();

/// Returns whether the environment names a display that a window could open on.
bool has_display();

}  // namespace gridscope
