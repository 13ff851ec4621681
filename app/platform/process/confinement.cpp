#include "app/platform/process/confinement.hpp"

#include <algorithm>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process/process.hpp"
#include "app/platform/system.hpp"

namespace gridscope {
namespace {

std::string confining_helper() { return helper_path("gridscope-confine").string(); }

std::string mebibytes(std::size_t bytes) { return grouped(static_cast<Count>(bytes >> 20)) + " MiB"; }

}  // namespace

std::size_t Allowance::usual_memory() { return std::min(std::size_t{4} << 30, machine_memory() / 4); }

std::string Confinement::text_of(Limit limit) const {
  switch (limit) {
    case Limit::time: return fmt::format("the time limit of {} s", time_limit.count());
    case Limit::memory: return "the memory limit of " + mebibytes(allowance.memory_bytes);
    case Limit::computers_memory: return "the limit of this computer's memory";
    case Limit::written: return fmt::format("the limit of {} written to files", mebibytes(allowance.written_bytes));
    case Limit::output: return "the output limit of " + mebibytes(allowance.output_bytes);
    case Limit::files: return "the limit of " + counted(static_cast<Count>(allowance.files), "file");
    case Limit::threads: break;
  }
  return "the limit of " + counted(static_cast<Count>(allowance.threads), "thread");
}

std::vector<std::string> ConfinedCommand::words() const {
  std::vector<std::string> all = {confining_helper(),
                                  confinement.role == Confinement::Role::tool ? "tool" : "program",
                                  std::to_string(parent),
                                  std::to_string(channel),
                                  std::to_string(confinement.time_limit.count()),
                                  std::to_string(confinement.allowance.memory_bytes),
                                  std::to_string(confinement.allowance.written_bytes),
                                  confinement.scratch.string(),
                                  program.string()};
  // Each list has its length ahead of it, so no item can be taken for anything else.
  const auto add = [&](const auto& list) {
    all.push_back(std::to_string(list.size()));
    all.insert(all.end(), list.begin(), list.end());
  };
  add(confinement.files);
  add(confinement.software);
  add(confinement.environment);
  add(arguments);
  return all;
}

ConfinedCommand ConfinedCommand::from_words(std::span<const std::string> words) {
  const auto next = [&]() -> const std::string& {
    if (words.empty()) throw Error("This program is only for gridscope's own use.");
    return std::exchange(words, words.subspan(1)).front();
  };
  const auto take = [&](auto& list) {
    for (std::size_t left = std::stoul(next()); left > 0; --left) list.emplace_back(next());
  };
  ConfinedCommand command;
  Confinement& wanted = command.confinement;
  wanted.role = next() == "tool" ? Confinement::Role::tool : Confinement::Role::program;
  command.parent = std::stoi(next());
  command.channel = std::stoi(next());
  wanted.time_limit = std::chrono::seconds(std::stol(next()));
  wanted.allowance.memory_bytes = std::stoul(next());
  wanted.allowance.written_bytes = std::stoul(next());
  wanted.scratch = next();
  command.program = next();
  take(wanted.files);
  take(wanted.software);
  take(wanted.environment);
  take(command.arguments);
  return command;
}

std::optional<std::string> try_confinement() {
  try {
    const ProcessResult result = run_process({confining_helper()}, "", std::chrono::seconds(30));
    if (result.status == 0 && !result.timed_out) return std::nullopt;
    return result.err.empty() ? "Host code cannot be confined, as this system ended the attempt."
                              : on_one_line(trimmed(result.err));
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace gridscope
