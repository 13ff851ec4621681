#include "app/host/build/workshop.hpp"

#include "app/base/error.hpp"
#include "app/host/build/own_files.hpp"
#include "app/platform/process/child.hpp"
#include "app/platform/process/process.hpp"

namespace gridscope {
namespace {

constexpr std::chrono::minutes build_time_limit{5};
constexpr std::size_t most_log_bytes = std::size_t{4} << 20;

}  // namespace

Workshop::Workshop(const Sources& sources, std::stop_token stop)
    : sources_(sources), stop_(std::move(stop)), toolchain_(find_toolchain(stop_)) {}

Workshop::Result Workshop::run_nvcc(std::initializer_list<std::vector<std::string>> parts) const {
  std::vector<std::string> command = {toolchain_.nvcc.string(), "-ccbin", toolchain_.host_compiler.string()};
  for (const std::vector<std::string>& part : parts) command.insert(command.end(), part.begin(), part.end());
  std::optional<Result> result = sources_.is_trusted ? run_freely(command) : run_confined(command);
  if (!result) throw Error("nvcc had not finished after {} minutes.", build_time_limit.count());
  return std::move(*result);
}

std::optional<Workshop::Result> Workshop::run_freely(const std::vector<std::string>& command) const {
  const ProcessResult result = run_process(command, "", build_time_limit, stop_);
  if (result.timed_out) return std::nullopt;
  return Result{result.status == 0, result.err + result.out};
}

std::optional<Workshop::Result> Workshop::run_confined(const std::vector<std::string>& command) const {
  Confinement confinement{
      .role = Confinement::Role::tool,
      .scratch = folder(),
      .files = files_beside(sources_),
      .software = toolchain_.folders(),
      // A compiler spends a fifth of its time on page faults, unless malloc asks for huge pages.
      .environment = {fmt::format("PATH={}:/usr/bin:/bin", toolchain_.host_compiler.parent_path().string()),
                      "TMPDIR=" + folder().string(), "GLIBC_TUNABLES=glibc.malloc.hugetlb=1"},
      .time_limit = build_time_limit,
      .allowance = {.output_bytes = most_log_bytes}};
  std::ranges::copy(own_headers(sources_), std::back_inserter(confinement.files));
  confinement.software.push_back(resource_path("program_include"));
  Result result;
  Child tool({.program = command.front(),
              .arguments = command,
              .on_output = [&](std::string_view text) { result.log += text; },
              .confinement = confinement},
             stop_);
  const Child::Ending ending = tool.wait();
  if (stop_.stop_requested()) throw Cancelled();
  const std::optional<Limit> limit = tool.limit_reached();
  if (limit == Limit::time) return std::nullopt;
  if (limit && limit != Limit::output) throw Error("The build was stopped at {}.", confinement.text_of(*limit));
  result.succeeded = ending.status == 0 && ending.signal == 0;
  return result;
}

}  // namespace gridscope
