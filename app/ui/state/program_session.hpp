#pragma once

#include <future>
#include <mutex>
#include <thread>

#include "app/compile/program_cache.hpp"
#include "app/host/run_program.hpp"

namespace gridscope::ui {

enum class Toolchain : std::uint8_t { as_it_is, install_first };

/// Runs a whole program on another thread. The constructor starts the run, and the destructor stops it.
class ProgramSession {
 public:
  struct State {
    /// While the compiler is being installed, this says how far that has come.
    std::optional<std::string> installing;
    bool installed = false;
    bool built = false;
    /// This is the progress of a long launch, or of long work in host code.
    std::optional<Advance> advance;
    std::shared_ptr<const std::vector<Step>> steps = std::make_shared<std::vector<Step>>();
    /// Only the end of a long output is kept.
    std::string output;
    /// This is null until the run has ended.
    std::shared_ptr<const ProgramRun> run;
  };

  /// `wake` is called from another thread when there is something new to show. No other session may be using `kept`.
  ProgramSession(ProgramRequest request, Toolchain toolchain, const EngineSetup& engine, KeptBuild& kept,
                 std::function<void()> wake);

  State state() const;
  void stop() { worker_.request_stop(); }

  /// Starts to make the scene of one of the finished run's launches.
  void choose(std::size_t launch);
  /// Returns that scene once, when it is ready. Throws if the launch cannot become a scene.
  std::optional<Scene> take_scene();
  bool is_choosing() const { return scene_.valid(); }

 private:
  void install(const std::stop_token& stop);
  void run(Toolchain toolchain, const EngineSetup& engine, const std::stop_token& stop);
  void change(const std::function<void()>& edit);

  ProgramRequest request_;
  KeptBuild& kept_;
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  State state_;
  Progress progress_;
  ProgramCache programs_;
  std::future<Scene> scene_;
  std::jthread chooser_;
  std::jthread worker_;
};

}  // namespace gridscope::ui
