#pragma once

#include <functional>
#include <map>

#include "app/host/program_run.hpp"

namespace gridscope {

/// Records a run's steps and the mistakes of its host code. What the same lines do again is only counted.
class Journal {
 public:
  using Watcher = std::function<void(const std::vector<Step>&)>;

  Journal(ProgramRun& run, Watcher watcher) : run_(run), watcher_(std::move(watcher)) {}

  /// `sites` are the lines that led to the call.
  void add(Step step, const std::vector<Site>& sites);
  void add(FindingKind kind, const Site& site, std::string message, std::string cause = "");
  void add(HostFinding finding);
  /// Counts repeats too.
  Count findings() const { return findings_; }

 private:
  ProgramRun& run_;
  Watcher watcher_;
  Count findings_ = 0;
  std::chrono::steady_clock::time_point last_told_;
  std::map<std::tuple<std::vector<Site>, std::string, std::optional<std::size_t>, std::string>, std::size_t> steps_;
};

}  // namespace gridscope
