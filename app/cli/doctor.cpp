#include "app/base/words.hpp"
#include "app/cli/commands.hpp"
#include "app/compile/program_cache.hpp"
#include "app/engine/memory_budget.hpp"
#include "app/host/build/toolchain.hpp"
#include "app/host/run_program.hpp"
#include "app/platform/process/process.hpp"
#include "app/platform/system.hpp"
#include "app/scene/files/lessons.hpp"

namespace gridscope {
namespace {

/// Each of these functions returns what it found, or throws.
std::string try_kernel(EngineChoice choice) {
  ProgramCache programs;
  Runner runner(choice);
  return counted(runner.run(plan_launch(load_lesson("vector"), programs)).report.counts.threads(is_active).count,
                 "thread");
}

std::string try_compiler() {
  return fmt::format("NVRTC compiled a kernel, and {} did their work on the CPU.", try_kernel(EngineChoice::cpu));
}

std::string try_gpu() {
  const Runner runner(EngineChoice::automatic);
  if (runner.gpu() == nullptr) throw Error("{}", runner.engine().note);
  const Card card = runner.gpu()->card();
  return fmt::format("{}, of compute capability {}.{}. {} did their work on it.", card.name, card.capability / 10,
                     card.capability % 10, try_kernel(EngineChoice::gpu));
}

std::string try_window() {
  if (!has_display()) throw Error("There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set.");
  const ProcessResult result =
      run_process({helper_path("gridscope-window").string(), "doctor"}, "", std::chrono::seconds(30));
  if (result.status == 0) return fmt::format("OpenGL {}.", result.out);
  throw Error("{}", result.err.empty() ? "The graphics driver crashed or did not answer." : trimmed(result.err));
}

void run_trial_program(bool confined) {
  const TemporaryFolder folder;
  Runner runner(EngineChoice::cpu);
  ProgramRequest request{.confined = confined, .on_output = [](std::string_view) {}};
  request.sources.files.push_back({folder.path() / "doctor.cu", "int main() { return cudaDeviceSynchronize(); }"});
  if (const ProgramRun run = run_program(request, runner, {}); !run.trouble.empty()) throw Error("{}", run.trouble);
}

std::string try_nvcc() {
  const Toolchain toolchain = find_toolchain();
  run_trial_program(false);
  return fmt::format("{}, of CUDA {}, built a program, and it ran.", toolchain.nvcc.string(), toolchain.release);
}

std::string try_confined_run() {
  if (const std::optional<std::string> reason = why_not_confinable()) throw Error("{}", *reason);
  if (!has_toolchain()) return "Landlock and seccomp work.";
  run_trial_program(true);
  return "A program was built and run under Landlock and seccomp.";
}

std::string try_state_folder() {
  const std::filesystem::path trial = state_folder() / "doctor";
  std::error_code ignored;
  std::filesystem::create_directories(state_folder(), ignored);
  write_file(trial, "");
  std::filesystem::remove(trial, ignored);
  return fmt::format("Unsaved work is kept in {}.", state_folder().string());
}

struct Diagnosis {
  std::string_view name;
  std::string (*attempt)();
  std::string_view remedy;
  bool essential = false;
};

constexpr auto diagnoses = std::to_array<Diagnosis>({
    {"compiler", try_compiler, "Nothing works without it. Unpack or install gridscope again, with all its folders.",
     true},
    {"GPU", try_gpu,
     "Kernels run on the CPU, with the same results. For speed, use a Turing or newer card and NVIDIA's driver 525 or "
     "later."},
    {"window", try_window,
     "The commands work without it. It needs a desktop with OpenGL 3.3: on Debian or Ubuntu, install libgl1, "
     "libgl1-mesa-dri and libxcb-render0."},
    {"programs", try_nvcc,
     "Kernels are checked without it, but a file's main cannot run. 'gridscope install-compiler' downloads nvcc and a "
     "C++ compiler that it accepts."},
    {"confined", try_confined_run,
     "A file's main runs only when you ask for it, with 'gridscope run' or Run program, and then with your own "
     "rights."},
    {"work", try_state_folder,
     "Unsaved work is lost when the window closes. Set XDG_STATE_HOME to a folder of your own."},
    {"memory", [] { return fmt::format("A launch may use {}.", bytes_text(host_budget())); }},
});

}  // namespace

int doctor_command(std::ostream& out) {
  int status = exit_ok;
  for (const Diagnosis& each : diagnoses) {
    try {
      out << fmt::format("ok  {:<9} {}\n", each.name, each.attempt());
    } catch (const Error& error) {
      out << fmt::format("no  {:<9} {}\n{:14}{}\n", each.name, error.what(), "", each.remedy);
      if (each.essential) status = exit_cannot_run;
    }
    out.flush();
  }
  return status;
}

}  // namespace gridscope
