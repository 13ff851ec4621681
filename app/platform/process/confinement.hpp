#pragma once

// A confinement says what a process may do. The helper in app/platform/confine/ holds the process to it.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace gridscope {

/// A confined process is killed when it takes more than this.
struct Allowance {
  /// Returns 4 GiB, or a quarter of this computer's memory if that is less.
  static std::size_t usual_memory();

  std::size_t memory_bytes = usual_memory();
  std::size_t written_bytes = std::size_t{512} << 20;
  std::size_t output_bytes = std::size_t{64} << 20;
  std::size_t files = 10'000;
  std::size_t threads = 1024;
};

enum class Limit : std::uint8_t { time, memory, computers_memory, written, output, files, threads };

struct Confinement {
  /// A tool may start other programs, which share its confinement. A program may not.
  enum class Role : std::uint8_t { tool, program };

  Role role = Role::program;
  /// The process starts in this folder, and can write nowhere else.
  std::filesystem::path scratch;
  /// These are the user's files. One that has become a link or a folder meanwhile is left out.
  std::vector<std::filesystem::path> files;
  /// All that is in these files and folders can be read and run, as the system's libraries can.
  std::vector<std::filesystem::path> software;
  /// The process has no other variables than these. Each is `NAME=VALUE`.
  std::vector<std::string> environment;
  std::chrono::seconds time_limit{};
  Allowance allowance;

  /// Returns text such as "the time limit of 20 s".
  std::string text_of(Limit limit) const;
};

/// This is all that the helper is told.
struct ConfinedCommand {
  Confinement confinement;
  /// The command ends when this process does.
  int parent = 0;
  /// Beside the three standard streams, only this descriptor stays open.
  int channel = 0;
  std::filesystem::path program;
  /// The first argument is the program's name.
  std::vector<std::string> arguments;

  /// Returns the helper's command line, which starts with its path.
  std::vector<std::string> words() const;
  /// Takes the words after the helper's path.
  static ConfinedCommand from_words(std::span<const std::string> words);
};

/// Has the helper confine itself. Returns a sentence if it cannot.
std::optional<std::string> try_confinement();

}  // namespace gridscope
