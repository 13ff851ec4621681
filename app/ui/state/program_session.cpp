#include "app/ui/state/program_session.hpp"

#include "app/host/build/toolchain.hpp"
#include "app/host/launch_scene.hpp"

namespace gridscope::ui {
namespace {

constexpr std::size_t most_output_bytes = 1 << 16;

}  // namespace

ProgramSession::ProgramSession(ProgramRequest request, Toolchain toolchain, const EngineSetup& engine, KeptBuild& kept,
                               std::function<void()> wake)
    : request_(std::move(request)), kept_(kept), wake_(std::move(wake)) {
  request_.on_built = [this] { change([&] { state_.built = true; }); };
  request_.on_steps = [this](const std::vector<Step>& steps) {
    change([&] { state_.steps = std::make_shared<std::vector<Step>>(steps); });
  };
  request_.on_output = [this](std::string_view text) {
    change([&] {
      std::string& output = state_.output += text;
      if (output.size() > most_output_bytes) output.replace(0, output.size() - most_output_bytes, "...");
    });
  };
  worker_ = std::jthread([this, toolchain, engine](const std::stop_token& stop) { run(toolchain, engine, stop); });
}

void ProgramSession::install(const std::stop_token& stop) {
  const auto report = [this](std::string_view progress) { change([&] { state_.installing = progress; }); };
  report("Starting the download.");
  install_toolchain(report, stop);
  change([&] {
    state_.installing.reset();
    state_.installed = true;
  });
}

void ProgramSession::run(Toolchain toolchain, const EngineSetup& engine, const std::stop_token& stop) {
  auto run = std::make_shared<ProgramRun>();
  try {
    if (toolchain == Toolchain::install_first) install(stop);
    Runner runner(engine, &progress_);
    *run = run_program(request_, kept_, runner, stop);
    add_other_sizes(*run, stop);
  } catch (const Cancelled&) {
    *run = {.ending = Ending::stopped, .trouble = "The installation was stopped."};
  } catch (const std::exception& error) {
    *run = {.ending = Ending::not_built, .trouble = error.what()};
  }
  change([&] {
    state_.run = run;
    state_.steps = {run, &run->steps};
  });
}

void ProgramSession::change(const std::function<void()>& edit) {
  {
    const std::scoped_lock lock(mutex_);
    edit();
  }
  wake_();
}

ProgramSession::State ProgramSession::state() const {
  const std::scoped_lock lock(mutex_);
  State now = state_;
  now.advance = progress_.advance();
  return now;
}

void ProgramSession::choose(std::size_t launch) {
  std::packaged_task<Scene(const std::stop_token&)> task(
      [this, launch, run = state().run](const std::stop_token& stop) {
        return scene_of(run->launches.at(launch), request_.sources, programs_, stop);
      });
  scene_ = task.get_future();
  chooser_ = std::jthread([this, task = std::move(task)](const std::stop_token& stop) mutable {
    task(stop);
    wake_();
  });
}

std::optional<Scene> ProgramSession::take_scene() {
  if (!scene_.valid() || scene_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
  return scene_.get();
}

}  // namespace gridscope::ui
