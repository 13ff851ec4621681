#include "app/compile/nvrtc/nvrtc.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "app/base/words.hpp"
#include "app/compile/installed_compiler.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process/process.hpp"

namespace gridscope {
namespace {

/// Returns the number ahead of `unit` in one of the assembler's lines, or 0.
Count amount_of(std::string_view line, std::string_view unit) {
  const std::size_t end = line.find(unit);
  Count amount = 0;
  if (end != line.npos) std::from_chars(&line[line.rfind(' ', end - 1) + 1], &line[end], amount);
  return amount;
}

}  // namespace

void require_an_answer(const ProcessResult& result) {
  if (result.timed_out) throw Error("The compiler was stopped after {} seconds.", compile_time_limit.count());
  if (result.status == 0 || result.status == status_rejected) return;
  if (result.status == status_out_of_memory || result.err.starts_with("LLVM ERROR: out of memory")) {
    throw CompileError("The compiler ran out of memory on this source. Look for a huge array, macro or template.");
  }
  if (result.crashed) {
    throw CompileError(
        "The compiler crashed on this source. Look for brackets, macros or templates nested too deeply.");
  }
  if (result.signal > 0)
    throw Error("The compiler was killed by signal {}, perhaps for lack of memory. Try again.", result.signal);
  throw Error("The compiler ended with status {}. {}", result.status, trimmed(result.err));
}

Nvrtc::Nvrtc(std::chrono::milliseconds limit) : child_({helper_path("gridscope-compile").string()}, limit) {}

ProcessResult Nvrtc::run(const NvrtcInput& input, const std::string& target, const std::stop_token& stop) {
  std::string request = fmt::format("{} {} {}\n",
                                    input.toolkit_headers ? "toolkit"
                                    : input.runtime_types ? "full"
                                                          : "minimal",
                                    target, input.toolkit_headers ? toolkit_header_folder(stop).string() : "");
  for (std::string instance : input.instances) {
    std::ranges::replace(instance, '\n', ' ');
    request += instance + '\n';
  }
  ProcessResult result = child_.finish(request + '\n' + input.text, stop);
  require_an_answer(result);
  return result;
}

std::optional<Optimised> usage_in(std::string_view log, const std::string& symbol) {
  const std::size_t used = log.find("Used ", log.find(fmt::format("entry function '{}'", symbol)));
  if (used == log.npos) return std::nullopt;
  const std::string_view usage = lines_of(log.substr(used)).front();
  return Optimised{"", symbol, static_cast<int>(amount_of(usage, " registers")), amount_of(usage, " bytes smem")};
}

Optimised Nvrtc::optimise(const NvrtcInput& input, const std::string& symbol, int capability,
                          const std::stop_token& stop) {
  const ProcessResult result = run(input, std::to_string(capability), stop);
  const std::string_view log = result.err;
  std::optional<Optimised> kernel = usage_in(log, symbol);
  if (result.status != 0 || !kernel) {
    const std::size_t error = log.find("error");
    throw Error("The kernel does not compile for compute capability {}.{}. {}", capability / 10, capability % 10,
                error == log.npos ? "" : lines_of(log.substr(error)).front());
  }
  kernel->ptx = result.out;
  return *kernel;
}

NvrtcOutput Nvrtc::compile(const NvrtcInput& input, const std::stop_token& stop) {
  const ProcessResult result = run(input, "debug", stop);
  if (result.status == status_rejected && input.toolkit_headers &&
      result.err.find("cannot open source file") != std::string::npos && toolkit_header_folder(stop).empty())
    throw Error("This kernel needs headers of NVIDIA's toolkit. 'gridscope install-compiler' downloads them.");
  NvrtcOutput output{.diagnostics = read_diagnostics(result.err)};
  if (result.status == status_rejected) {
    if (std::ranges::none_of(output.diagnostics, &Diagnostic::error)) {
      output.diagnostics.push_back({.message = "the compiler rejected the source, and named no line"});
    }
    return output;
  }
  if (result.out.empty()) throw Error("The compiler ended without an answer. {}", trimmed(result.err));
  std::istringstream answer(result.out);
  while (answer.peek() != '\n' && answer.good()) {
    NvrtcEntry& entry = output.entries.emplace_back();
    std::getline(answer >> entry.symbol >> entry.line >> std::ws, entry.signature);
  }
  output.ptx = result.out.substr(static_cast<std::size_t>(answer.tellg()) + 1);
  return output;
}

}  // namespace gridscope
