#include "app/scene/files/kept_progress.hpp"

#include <zlib.h>

#include <sstream>

#include "app/base/error.hpp"
#include "app/platform/files.hpp"
#include "app/scene/files/lessons.hpp"

namespace gridscope {
namespace {

std::filesystem::path progress_file(const std::string& key, std::string_view ending) {
  return state_folder() / "exercises" / (key + std::string(ending));
}

std::string progress_text(const std::string& key, std::string_view ending) {
  try {
    return read_file(progress_file(key, ending));
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

std::string progress_key(const Exercise& exercise) {
  if (std::ranges::count(exercise_names, exercise.name) > 0) return exercise.name;
  const std::string words = exercise.reference.title + exercise.task + exercise.starter;
  return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(words.data()), words.size()));
}

ExerciseProgress kept_progress(const std::string& key) {
  ExerciseProgress progress{progress_text(key, ".cu")};
  std::string verdict;
  std::istringstream(progress_text(key, ".txt")) >> verdict >> progress.hints_shown;
  progress.passed = verdict == "passed";
  return progress;
}

void keep_progress(const std::string& key, const ExerciseProgress& progress) {
  // If the folder cannot be made, the write fails too, and it says why.
  std::error_code ignored;
  std::filesystem::create_directories(progress_file(key, "").parent_path(), ignored);
  const bool passed = progress.passed || kept_progress(key).passed;
  write_file(progress_file(key, ".cu"), progress.source);
  write_file(progress_file(key, ".txt"), fmt::format("{} {}\n", passed ? "passed" : "open", progress.hints_shown));
}

}  // namespace gridscope
