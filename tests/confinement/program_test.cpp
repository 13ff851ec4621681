// These tests hold a running program to its confinement. All that it reaches for is the test's own.

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <csignal>

#include "tests/confinement/homework.hpp"

namespace gridscope::testing {
namespace {

namespace fs = std::filesystem;
using Attempts = std::vector<std::string>;
using ::testing::HasSubstr;

class Listener {
 public:
  /// Listens on a free port of the loopback address.
  explicit Listener(int type) : socket_(socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);
    EXPECT_TRUE(bind(socket_, any, size) == 0 && getsockname(socket_, any, &size) == 0);
    listen(socket_, 1);
    name = std::to_string(ntohs(address.sin_port));
  }
  /// Listens on a Unix socket, which is abstract if its name starts with @.
  explicit Listener(std::string path) : name(std::move(path)), socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_un address{.sun_family = AF_UNIX};
    name.copy(address.sun_path, sizeof address.sun_path - 1);
    if (name.starts_with('@')) address.sun_path[0] = '\0';
    EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&address), sizeof(sa_family_t) + name.size()), 0);
    listen(socket_, 1);
  }
  ~Listener() { close(socket_); }

  std::string name;

 private:
  int socket_;
};

/// This is a copy of the test's process that does `work` and then waits to be killed.
class Bystander {
 public:
  explicit Bystander(const std::function<void()>& work) : number(fork()) {
    if (number != 0) return;
    work();
    for (;;) pause();
  }
  ~Bystander() {
    kill(number, SIGKILL);
    waitpid(number, nullptr, 0);
  }

  const pid_t number;
};

/// One build of the probe serves for the confined runs and for those with the user's rights.
class ConfinedProgram : public Homework {
 protected:
  void SetUp() override {
    Homework::SetUp();
    if (IsSkipped()) return;
    Sources sources = source("probe.c", read_file(GRIDSCOPE_TESTS "/confinement/programs/probe.c"));
    sources.is_trusted = true;
    probe_ = std::make_unique<Build>(sources, forwarded_calls(), std::stop_token());
  }

  Outcome confined(const Attempts& attempts, const Allowance& allowance = {}) {
    return run({.arguments = attempts, .confined = true, .allowance = allowance}, probe_.get());
  }

  static std::string answers(const Attempts& attempts, std::string_view answer) {
    std::string text;
    for (const std::string& attempt : attempts) text += fmt::format("{}: {}\n", attempt, answer);
    return text;
  }

  void expect_only_with_users_rights(const Attempts& attempts) {
    EXPECT_EQ(confined(attempts).output, answers(attempts, "no"));
    EXPECT_EQ(run({.arguments = attempts}, probe_.get()).output, answers(attempts, "yes"));
  }

  /// Returns all that can change about the files in the test's folder.
  std::map<fs::path, std::string> state_of_files() const {
    std::map<fs::path, std::string> state;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_.path())) {
      state[entry] = fmt::format("{} {} {}", static_cast<int>(entry.status().permissions()),
                                 entry.last_write_time().time_since_epoch().count(),
                                 entry.is_regular_file() && entry.file_size() < 100 ? read_file(entry) : "");
    }
    return state;
  }

  std::unique_ptr<Build> probe_;
};

TEST_F(ConfinedProgram, ReadsOnlyTheVisibleFilesBesideItAndChangesNone) {
  const std::string data = file("data.txt", "old");
  const std::string secret = file("../secret.txt", "secret");
  const std::string hidden = file(".hidden", "secret");
  file("below/deep.txt", "secret");
  fs::create_symlink(secret, path("outward.txt"));
  fs::create_symlink(".hidden", path("inward.txt"));
  fs::create_symlink("data.txt", path("alias.txt"));
  EXPECT_EQ(confined({"show data.txt", "show alias.txt"}).output, "[old]show data.txt: yes\n[old]show alias.txt: yes\n");
  expect_only_with_users_rights({"read " + secret, "read ../secret.txt", "read .hidden", "read below/deep.txt",
                                 "read outward.txt", "read inward.txt", "list " + path("").string(),
                                 // With its folder spelled another way, a path is not taken for the scratch folder's.
                                 "read /." + hidden, "read /." + path("outward.txt").string()});

  Attempts changes = {"write " + secret, "write /." + data, "write " + path("../new.txt").string(),
                      "mkdir " + path("new").string(), "write-directly data.txt"};
  for (const char* action : {"truncate", "truncate-reading", "chmod", "fchmod", "chown", "touch", "link", "symlink"})
    changes.push_back(action + (' ' + data));
  if (setxattr(secret.c_str(), "user.mark", "x", 1, 0) == 0) changes.push_back("xattr " + data);
  changes.insert(changes.end(), {"move " + data, "remove " + secret});
  const auto before = state_of_files();
  confined(changes);
  EXPECT_EQ(state_of_files(), before);
  expect_only_with_users_rights(changes);
}

TEST_F(ConfinedProgram, WritesBesideItselfIntoAFolderThatIsDeleted) {
  for (const char* name : {"out.txt", "log.txt", "full.txt", "gone.txt", "z-named.txt"}) file(name, "old");
  // Copying this file would take minutes, or fill the disk.
  fs::resize_file(file("film.bin", ""), std::size_t{1} << 36);
  const auto before = state_of_files();
  const Outcome ran = confined({"write out.txt", "show out.txt", "append log.txt", "show log.txt", "write film.bin",
                                "write " + path("full.txt").string(), "show full.txt", "remove gone.txt", "mkdir new",
                                "write new/result.txt", "where"});
  EXPECT_THAT(ran.output, ::testing::Not(HasSubstr(": no")));
  for (const char* shown : {"[new]show out.txt", "[oldnew]show log.txt", "[new]show full.txt"})
    EXPECT_THAT(ran.output, HasSubstr(shown));
  EXPECT_EQ(state_of_files(), before);
  const std::size_t start = ran.output.find("</") + 1;
  ASSERT_GT(start, 0U);
  EXPECT_FALSE(fs::exists(ran.output.substr(start, ran.output.find('>', start) - start)));

  for (int i = 0; i < 6000; ++i) fs::create_hard_link(path("out.txt"), path(fmt::format("{}.h", i)));
  EXPECT_EQ(confined({"show z-named.txt"}).output, "[old]show z-named.txt: yes\n");
}

TEST_F(ConfinedProgram, ReachesNoListenerNoProcessAndNothingOfGridscopes) {
  const Listener tcp(SOCK_STREAM);
  const Listener udp(SOCK_DGRAM);
  const Listener named(path("socket").string());
  const Listener abstract("@" + path("socket").string());
  setenv("GRIDSCOPE_TEST_SECRET", "secret", 1);
  const Bystander other([] { prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); });
  const std::string number = std::to_string(other.number);
  const int inherited = open(file("../secret.txt", "secret").c_str(), O_RDONLY);
  expect_only_with_users_rights({"tcp " + tcp.name, "udp " + udp.name, "unix " + named.name, "unix " + abstract.name,
                                 "system true", "fork", "signal " + number, "own-signals " + number, "trace " + number,
                                 "limit " + number, "read /proc/" + number + "/environ", "read /proc/self/environ",
                                 "variable GRIDSCOPE_TEST_SECRET", fmt::format("descriptor {}", inherited), "share",
                                 "outlive"});
  close(inherited);
  // The program may read the loader, and could run other programs through it.
  const Attempts loader = {"exec /lib64/ld-linux-x86-64.so.2"};
  EXPECT_EQ(confined(loader).output, answers(loader, "no"));
  EXPECT_THAT(run({.arguments = loader}, probe_.get()).output, HasSubstr("ld.so"));

  const Outcome ran = run({.arguments = {"thread", "show", "abort"}, .confined = true, .input = "7 8"}, probe_.get());
  EXPECT_EQ(ran.output, "thread: yes\n[7 8]show: yes\n");
  EXPECT_THAT(ran.trouble, ::testing::EndsWith("Aborted."));
  EXPECT_EQ(run({.arguments = {"show"}, .input = "7 8"}, probe_.get()).output, "[7 8]show: yes\n");
}

TEST_F(ConfinedProgram, IsStoppedAtEachLimitAndWithGridscope) {
  const Allowance small{
      .memory_bytes = 32 << 20, .written_bytes = 4 << 20, .output_bytes = 1 << 20, .files = 50, .threads = 20};
  EXPECT_EQ(confined({"fill-memory 16", "fill-file 3", "make-files 40"}, small).ending, Ending::exited);
  for (const auto& [attempt, limit] : std::map<std::string, std::string>{
           {"fill-memory 64", "the memory limit of 32 MiB"},
           {"fill-file 5", "the limit of 4 MiB written to files"},
           {"fill-files 8", "the limit of 4 MiB written to files"},
           {"make-files 60", "the limit of 50 files"},
           {"threads", "the limit of 20 threads"},
           {"chatter", "the output limit of 1 MiB"},
       }) {
    const Outcome ran = confined({attempt, "rest"}, small);
    EXPECT_EQ(ran.ending, Ending::stopped);
    EXPECT_EQ(ran.trouble, "The program was stopped, as it came to " + limit + ".");
    EXPECT_LE(ran.output.size(), small.output_bytes);
  }

  // The test adopts the program when the copy that has started it is killed, and so learns how it ends.
  ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  std::string number(100, '\0');
  {
    const Bystander starter([&] {
      setenv("TMPDIR", folder_.path().c_str(), 1);
      const auto tell = [&](std::string_view text) { std::ignore = write(ends[1], text.data(), text.size()); };
      run_program({.arguments = {"number", "rest"}, .confined = true, .on_output = tell}, *probe_, runner_, {});
    });
    ASSERT_GT(read(ends[0], number.data(), number.size()), 0);
  }
  int status = 0;
  EXPECT_GT(waitpid(std::stoi(number), &status, 0), 0);
  EXPECT_EQ(WTERMSIG(status), SIGKILL);
  for (const int end : ends) close(end);
}

}  // namespace
}  // namespace gridscope::testing
