#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string_view>
#include <vector>

namespace gridscope {

/// These programs build whole programs.
struct Toolchain {
  std::filesystem::path nvcc;
  std::filesystem::path host_compiler;
  /// This is the folder of the real nvcc, as the one above may be a script that starts it.
  std::filesystem::path nvcc_folder = nvcc.parent_path();
  /// This is CUDA's major version, 12 or 13.
  int release = 13;

  /// Returns the folders that hold the compilers, with their headers and libraries.
  std::vector<std::filesystem::path> folders() const;
};

/// Returns the toolchain that gridscope was built with, or else the one that `install_toolchain` has installed, or else
/// the one on the search path. If there is none, it throws an error that says how to get one.
Toolchain find_toolchain(const std::stop_token& stop = {});

bool has_toolchain();

/// Downloads nvcc and GCC into the user's cache, unless they are there. Call it only when the user asks for that.
/// `on_progress` gets each line that the installer prints, on another thread. Throws `Error`, or `Cancelled` on `stop`.
void install_toolchain(const std::function<void(std::string_view)>& on_progress, const std::stop_token& stop);

}  // namespace gridscope
