#include "app/marking/submissions.hpp"

#include "app/base/words.hpp"
#include "app/host/build/own_files.hpp"
#include "app/platform/files.hpp"
#include "app/platform/text_file.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_files = 100'000;

/// Archivers, editors and file managers leave these behind.
bool is_litter(const fs::path& name) {
  return name.native().starts_with('.') || name.native().starts_with("~$") || name.native().ends_with('~') ||
         is_any_of(lower_case(name.native()), {"__macosx", "thumbs.db", "desktop.ini"});
}

bool is_header(const fs::path& file) { return is_any_of(ending_of(file), {".cuh", ".h", ".hpp"}); }
bool may_be_source(const fs::path& file) {
  return is_header(file) || is_any_of(ending_of(file), {".cu", ".c", ".cc", ".cpp", ".cxx", ".txt"});
}

bool has_kernel(const fs::path& file) {
  try {
    return !fs::is_symlink(file) && may_be_source(file) && read_text_file(file).find("__global__") != std::string::npos;
  } catch (const Error&) {
    return false;
  }
}

/// Returns the visible files under a folder, in order. Links are listed, and not followed.
std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code failure;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, failure);
  for (; !failure && entry != fs::recursive_directory_iterator(); entry.increment(failure)) {
    if (is_litter(entry->path().filename())) {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink() || entry->is_regular_file()) {
      files.push_back(entry->path());
    }
    if (files.size() > most_files)
      throw Error("The folder {} has more than {} files.", folder.string(), grouped(most_files));
  }
  if (failure) throw Error("Cannot read the folder {}: {}.", folder.string(), failure.message());
  std::ranges::sort(files);
  return files;
}

Submission submission_of(const fs::path& file) {
  Submission submission{file.stem().string(), file};
  const std::string ending = ending_of(file);
  if (is_any_of(ending, {".zip", ".rar", ".7z", ".gz", ".tgz", ".tar"})) {
    submission.problem = fmt::format("{} is an archive. Unpack it into a folder first.", file.filename().string());
  } else if (!may_be_source(file) && !ending.empty()) {
    submission.problem = fmt::format("{} is a {} file, and not CUDA source.", file.filename().string(), ending);
  }
  return submission;
}

/// Returns the files to mark in one student's folder: those with a kernel, or else the one that comes nearest.
std::vector<fs::path> answers_among(const std::vector<fs::path>& files) {
  for (const auto suits : std::to_array<bool (*)(const fs::path&)>(
           {[](const fs::path& file) { return ending_of(file) == ".cu" && has_kernel(file); }, has_kernel,
            [](const fs::path& file) { return ending_of(file) == ".cu"; }})) {
    std::vector<fs::path> answers;
    std::ranges::copy_if(files, std::back_inserter(answers), suits);
    if (!answers.empty()) return answers;
  }
  return {files.begin(), files.begin() + (files.empty() ? 0 : 1)};
}

void add_folder(const fs::path& folder, std::vector<Submission>& submissions) {
  std::vector<fs::path> entries;
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    if (!is_litter(entry.path().filename())) entries.push_back(entry.path());
  }
  if (failure) throw Error("Cannot read the folder {}: {}.", folder.string(), failure.message());
  std::ranges::sort(entries);
  for (const fs::path& entry : entries) {
    const bool is_folder = fs::is_directory(fs::symlink_status(entry));
    if (!is_folder && is_header(entry) && !has_kernel(entry)) continue;
    const std::vector<fs::path> answers = is_folder ? answers_among(files_under(entry)) : std::vector{entry};
    if (answers.empty()) submissions.push_back({entry.filename().string(), entry, {}, "The folder is empty."});
    for (const fs::path& file : answers) {
      Submission& added = submissions.emplace_back(submission_of(file));
      if (is_folder)
        added.name = answers.size() == 1 ? entry.filename() : file.lexically_relative(folder).replace_extension();
      // A link could lead to the reference, or to another's work.
      if (!fs::is_regular_file(fs::symlink_status(file)))
        added.problem = fmt::format("{} is a link or a device, and not a file.", file.filename().string());
      added.own_folder = !is_folder ? fs::path() : answers.size() == 1 ? entry : file.parent_path();
    }
  }
}

bool lies_under(const fs::path& file, const fs::path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

}  // namespace

std::vector<Submission> submissions_in(const std::vector<fs::path>& paths, const fs::path& exercise_file) {
  std::vector<Submission> submissions;
  const auto real_path = [](const fs::path& path) {
    std::error_code unknown;
    return path.empty() ? path : fs::weakly_canonical(fs::absolute(path), unknown);
  };
  const fs::path exercise = real_path(exercise_file);
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) {
      submissions.push_back(submission_of(path));
      submissions.back().own_folder = fs::absolute(path).parent_path();
      continue;
    }
    std::vector<Submission> found;
    add_folder(path, found);
    std::erase_if(found,
                  [&](const Submission& each) { return each.problem.empty() && real_path(each.file) == exercise; });
    if (found.empty()) throw Error("The folder {} has no submission.", path.string());
    std::ranges::move(found, std::back_inserter(submissions));
  }
  std::vector<fs::path> taken = {exercise};
  for (const Submission& each : submissions) taken.push_back(real_path(each.file));
  for (Submission& each : submissions) {
    each.own_folder = real_path(each.own_folder);
    if (std::ranges::count_if(taken, [&](const fs::path& file) { return lies_under(file, each.own_folder); }) > 1)
      each.own_folder.clear();
  }
  return submissions;
}

std::string source_of(const Submission& submission) {
  if (!submission.problem.empty()) throw Error("{}", submission.problem);
  std::string source = read_text_file(submission.file);
  if (submission.own_folder.empty()) return source;
  return with_own_headers(
      {.files = {{fs::absolute(submission.file), std::move(source)}}, .only_within = submission.own_folder});
}

}  // namespace gridscope
