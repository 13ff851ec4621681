// This program confines itself, and then becomes the command that it is given. With no command it only tries whether
// it can. It starts nothing unless every restriction holds.

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/confine/restrictions.hpp"
#include "app/platform/process/word_list.hpp"

namespace gridscope {
namespace {

constexpr int could_not_start = 125;

void require(bool succeeded, std::string_view step) {
  if (succeeded) return;
  throw Error("Host code cannot be confined, as this system does not let it {} ({}).", step,
              lower_case(std::generic_category().message(errno)));
}

void close_all_but(int kept) {
  require(
      syscall(SYS_close_range, STDERR_FILENO + 1, kept - 1, 0) == 0 && syscall(SYS_close_range, kept + 1, ~0U, 0) == 0,
      "close its descriptors");
}

void get_at_end_of(int parent, int signal) {
  require(prctl(PR_SET_PDEATHSIG, signal) == 0 && getppid() == parent, "end with gridscope");
}

/// Returns in a new process. The old one waits for it, and kills the whole group if `parent` ends first.
void go_on_in_guarded_group(int parent) {
  std::signal(SIGTERM, [](int) { kill(0, SIGKILL); });
  get_at_end_of(parent, SIGTERM);
  const pid_t child = fork();
  require(child >= 0, "start a process");
  if (child == 0) return;
  int status = 0;
  require(waitpid(child, &status, 0) == child, "wait for a process");
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : could_not_start);
}

StartKey confine(const Confinement& confinement) {
  restrict_files(confinement);
  const StartKey key = restrict_calls(confinement.role);
  restrict_resources(confinement, key);
  return key;
}

[[noreturn]] void start(ConfinedCommand command) {
  Confinement& confinement = command.confinement;
  require(getsid(0) == getpid() || setsid() >= 0, "leave the terminal");
  require(chdir(confinement.scratch.c_str()) == 0, "enter its folder");
  close_all_but(command.channel);
  if (confinement.role == Confinement::Role::tool) {
    go_on_in_guarded_group(command.parent);
  } else {
    get_at_end_of(command.parent, SIGKILL);
  }
  confinement.software.push_back(command.program);
  const std::vector<char*> arguments = word_list(command.arguments);
  const std::vector<char*> variables = word_list(confinement.environment);
  const StartKey key = confine(confinement);
  syscall(SYS_execve, command.program.c_str(), arguments.data(), variables.data(), 0L, key[0], key[1]);
  throw Error("Cannot run {}: {}.", command.program.string(), std::generic_category().message(errno));
}

}  // namespace
}  // namespace gridscope

int main(int argc, char** argv) {
  using namespace gridscope;
  // A sanitiser's work at a normal exit needs calls that are forbidden by then.
  try {
    if (argc > 1) start(ConfinedCommand::from_words(std::vector<std::string>(argv + 1, argv + argc)));
    close_all_but(STDERR_FILENO + 2);
    confine({});
    _exit(0);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    _exit(could_not_start);
  }
}
