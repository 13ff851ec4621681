#include "app/compile/nvrtc.hpp"

#include <algorithm>
#include <csignal>
#include <sstream>

#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process.hpp"

namespace gridscope {
namespace {

void require_an_answer(const ProcessResult& result) {
  constexpr int signalled = 128;
  if (result.timed_out) throw Error("The compiler was stopped after {} seconds.", compile_time_limit.count());
  if (result.status == 0 || result.status == status_rejected) return;
  if (result.status == status_out_of_memory || result.err.starts_with("LLVM ERROR: out of memory")) {
    throw CompileError("The compiler ran out of memory on this source. Look for a huge array, macro or template.");
  }
  if (result.status == signalled + SIGSEGV || result.status == signalled + SIGABRT) {
    throw CompileError(
        "The compiler crashed on this source. Look for brackets, macros or templates nested too deeply.");
  }
  throw Error("The compiler ended with status {}. {}", result.status, trimmed(result.err));
}

}  // namespace

NvrtcOutput run_nvrtc(const NvrtcInput& input, std::chrono::steady_clock::time_point deadline,
                      const std::stop_token& stop) {
  using std::chrono::milliseconds;
  std::vector<std::string> command = {helper_path("gridscope-compile").string(),
                                      input.runtime_types ? "full" : "minimal"};
  command.insert(command.end(), input.instances.begin(), input.instances.end());
  // A limit of 0 would be none.
  const auto left = std::chrono::duration_cast<milliseconds>(deadline - std::chrono::steady_clock::now());
  const ProcessResult result = run_process(command, input.text, std::max(left, milliseconds(1)), stop);
  require_an_answer(result);

  NvrtcOutput output{.diagnostics = read_diagnostics(result.err)};
  if (result.status == status_rejected) {
    if (std::ranges::none_of(output.diagnostics, &Diagnostic::error)) {
      output.diagnostics.push_back({.message = "the compiler rejected the source, and named no line"});
    }
    return output;
  }
  std::istringstream answer(result.out);
  while (answer.peek() != '\n' && answer.good()) {
    NvrtcEntry& entry = output.entries.emplace_back();
    std::getline(answer >> entry.symbol >> entry.line >> std::ws, entry.signature);
  }
  output.ptx = result.out.substr(static_cast<std::size_t>(answer.tellg()) + 1);
  return output;
}

}  // namespace gridscope
