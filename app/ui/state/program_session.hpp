#pragma once

#include <future>
#include <mutex>
#include <thread>

#include "app/compile/program_cache.hpp"
#include "app/host/run_program.hpp"

namespace gridscope::ui {

/// One run of a whole program, away from the window's thread. It starts as it is made, and is stopped as it goes.
class ProgramSession {
 public:
  /// How far it has come.
  struct State {
    bool built = false;
    std::shared_ptr<const std::vector<Step>> steps = std::make_shared<std::vector<Step>>();
    /// The end of it, if it is long.
    std::string output;
    /// Null until it is over.
    std::shared_ptr<const ProgramRun> run;
  };

  /// `wake` is called from another thread when there is something new to show.
  ProgramSession(ProgramRequest request, EngineChoice engine, std::function<void()> wake);

  State state() const;
  const Sources& sources() const { return request_.sources; }
  void stop() { worker_.request_stop(); }

  /// Starts on the scene of one of the finished run's launches.
  void choose(std::size_t launch);
  /// That scene, once. Throws if there can be none.
  std::optional<Scene> take_scene();
  bool is_choosing() const { return scene_.valid(); }

 private:
  void run(EngineChoice engine, const std::stop_token& stop);
  void change(const std::function<void()>& deed);

  ProgramRequest request_;
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  State state_;
  ProgramCache programs_;
  std::future<Scene> scene_;
  std::jthread chooser_;
  std::jthread worker_;
};

}  // namespace gridscope::ui
