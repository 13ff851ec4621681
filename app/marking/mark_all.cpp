#include <condition_variable>
#include <thread>

#include "app/base/parallel.hpp"
#include "app/base/words.hpp"
#include "app/marking/submissions.hpp"
#include "app/pipeline/exporter.hpp"

namespace gridscope {
namespace {

/// Its token is triggered when the time is up.
class Deadline {
 public:
  explicit Deadline(std::chrono::duration<double> limit)
      : timer_([this, limit](const std::stop_token& ended) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          if (!std::condition_variable_any().wait_for(lock, ended, limit, [&] { return ended.stop_requested(); }))
            passed_.request_stop();
        }) {}

  std::stop_token token() const { return passed_.get_token(); }

 private:
  std::stop_source passed_;
  std::jthread timer_;
};

Mark mark_of_source(AnswerKey& key, const std::string& source, Compiler& compiler, const GradingOptions& options) {
  try {
    return mark_attempt(key, source, compiler, Deadline(options.time_limit).token());
  } catch (const Cancelled&) {
    return failed_mark("Takes too long", fmt::format("The kernel was stopped after {} s. --time-limit raises that.",
                                                     options.time_limit.count()));
  } catch (const std::exception& failure) {
    return failed_mark("Cannot be run as the exercise asks", failure.what());
  }
}

/// The reason says all that is needed if there is no picture.
std::string picture_of(const Slide& failure, Exporter& exporter, const GradingOptions& options) {
  constexpr double width = 640;
  try {
    return exporter.svg_without_scene({failure, {.width = width}}, Deadline(options.time_limit).token());
  } catch (const std::exception&) {
    return "";
  }
}

}  // namespace

std::vector<MarkedSubmission> mark_all(AnswerKey& key, const std::vector<Submission>& submissions, Compiler& compiler,
                                       const GradingOptions& options) {
  std::vector<MarkedSubmission> marked(submissions.size());
  std::vector<std::unique_ptr<Exporter>> exporters(worker_count());
  const Progress::Task task(options.progress, "Marking " + counted(std::ssize(marked), "submission"),
                            std::ssize(marked));
  in_parallel(std::ssize(marked), 1, [&](int worker, Count place, Count) {
    MarkedSubmission& each = marked[place] = {submissions[place]};
    try {
      each.source = source_of(each.submission);
      each.mark = mark_of_source(key, each.source, compiler, options);
    } catch (const Error& error) {
      each.mark = failed_mark("Is no source file that can be read", error.what());
    }
    if (options.with_pictures && each.mark.failure) {
      if (!exporters[worker]) exporters[worker] = std::make_unique<Exporter>(EngineChoice::cpu);
      each.picture = picture_of(*each.mark.failure, *exporters[worker], options);
    }
    task.add(1);
  });
  return marked;
}

std::vector<MistakeGroup> like_mistakes(const std::vector<MarkedSubmission>& marked) {
  std::vector<MistakeGroup> groups;
  std::map<std::pair<std::string, std::size_t>, std::size_t> places;
  for (std::size_t i = 0; i < marked.size(); ++i) {
    const Mark& mark = marked[i].mark;
    if (mark.passed) continue;
    const auto [place, is_new] = places.try_emplace({mark.mistake, mark.wrong_values}, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(i);
  }
  std::ranges::stable_sort(groups, std::greater(), &MistakeGroup::size);
  return groups;
}

}  // namespace gridscope
