// These functions find the submissions in a course platform's download, and mark them all.
#pragma once

#include <chrono>
#include <filesystem>

#include "app/marking/mark.hpp"

namespace gridscope {

struct Submission {
  /// The name is the student's own folder, or else the file's name without its ending.
  std::string name;
  std::filesystem::path file;
  /// The submission may include the headers in this folder, which holds no other's work. It is empty if there is none.
  std::filesystem::path own_folder;
  /// This says why there is nothing to mark, if that is plain from the file's name.
  std::string problem;
};

/// Takes files and folders. `exercise_file` is never a submission, and no submission can include it.
std::vector<Submission> submissions_in(const std::vector<std::filesystem::path>& paths,
                                       const std::filesystem::path& exercise_file);

/// Returns the submission's source, with copies of its own headers.
std::string source_of(const Submission& submission);

struct MarkedSubmission {
  Submission submission;
  std::string source;
  Mark mark;
  /// This is the failure as an SVG, if one was asked for and could be drawn.
  std::string picture;
};

struct GradingOptions {
  std::chrono::duration<double> time_limit{20};
  bool with_pictures = false;
  Progress* progress = nullptr;
};

/// Marks on all cores. Whatever goes wrong with one submission becomes its own reason.
std::vector<MarkedSubmission> mark_all(AnswerKey& key, const std::vector<Submission>& submissions, Compiler& compiler,
                                       const GradingOptions& options);

/// A group has the places of the submissions that fail alike.
using MistakeGroup = std::vector<std::size_t>;
/// The largest group comes first.
std::vector<MistakeGroup> like_mistakes(const std::vector<MarkedSubmission>& marked);

}  // namespace gridscope
