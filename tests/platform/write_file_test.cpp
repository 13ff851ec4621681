#include <fcntl.h>
#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <future>
#include <iostream>

#include "tests/support/command.hpp"
#include "tests/support/errors.hpp"

namespace gridscope::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::ExitedWithCode;
using ::testing::HasSubstr;
using ::testing::KilledBySignal;

class WriteFile : public ::testing::Test {
 protected:
  void SetUp() override { write_file(file, "old"); }

  std::set<std::string> names() const {
    std::set<std::string> all;
    for (const fs::path& each : fs::directory_iterator(folder.path())) all.insert(each.filename());
    return all;
  }

  ScratchFolder folder;
  fs::path file = folder.path() / "file";
};

// The functions below change the process for good, so only the child of a death test calls them.

/// From now on, the system call `number` gets `verdict` if its third argument has all of `bits`.
void intercept(std::uint32_t number, std::uint32_t verdict, std::uint32_t bits = 0) {
  std::array<sock_filter, 7> filter = {
      {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 4),
       BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])), BPF_STMT(BPF_ALU | BPF_AND | BPF_K, bits),
       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, bits, 0, 1), BPF_STMT(BPF_RET | BPF_K, verdict),
       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{filter.size(), filter.data()};
  const rlimit no_core_file{};
  if (setrlimit(RLIMIT_CORE, &no_core_file) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
    std::_Exit(1);
}

/// Like SIGKILL, this death cannot be held back or handled.
void die_at(std::uint32_t system_call) { intercept(system_call, SECCOMP_RET_KILL_PROCESS); }
void lack_unnamed_files() { intercept(SYS_openat, SECCOMP_RET_ERRNO | EOPNOTSUPP, O_TMPFILE); }

/// A write past the first byte raises SIGXFSZ, an ordinary signal that ends the process.
void limit_file_size() {
  const rlimit one_byte{1, 1};
  setrlimit(RLIMIT_FSIZE, &one_byte);
}

/// Root may write anything, so root's child becomes another user first.
[[noreturn]] void write_as_a_plain_user(const fs::path& file) {
  constexpr uid_t nobody = 65'534;
  if (geteuid() == 0 && setuid(nobody) != 0) std::_Exit(1);
  std::cerr << complaint_of([&] { write_file(file, "new"); });
  std::_Exit(0);
}

TEST_F(WriteFile, AFifoStaysAndItsReaderGetsEverything) {
  const fs::path fifo = folder.path() / "fifo";
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  fs::create_symlink("fifo", folder.path() / "link");
  const std::string more_than_a_pipe_holds(300'000, 'x');
  for (const char* name : {"fifo", "link"}) {
    auto reader = std::async(std::launch::async, read_file, fifo);
    write_file(folder.path() / name, more_than_a_pipe_holds);
    EXPECT_TRUE(reader.get() == more_than_a_pipe_holds);
    EXPECT_TRUE(fs::is_fifo(fifo));
  }
}

TEST_F(WriteFile, AReaderThatLeavesIsAnErrorAndNoSignal) {
  const fs::path fifo = folder.path() / "fifo";
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  const std::jthread reader([&] { close(open(fifo.c_str(), O_RDONLY)); });
  EXPECT_THAT(complaint_of([&] { write_file(fifo, std::string(2'000'000, 'x')); }), HasSubstr("fifo: Broken pipe."));
}

TEST_F(WriteFile, ADeviceIsWrittenTo) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_EQ(unlockpt(terminal), 0);
  const fs::path device = ptsname(terminal);
  write_file(device, "new");
  std::string received(3, ' ');
  EXPECT_EQ(read(terminal, received.data(), received.size()), 3);
  EXPECT_EQ(received, "new");
  EXPECT_TRUE(fs::is_character_file(device));
  close(terminal);
}

TEST_F(WriteFile, AStreamThatLeadsToAFileGoesOnWhereItIs) {
  const int stream = open(file.c_str(), O_WRONLY);
  ASSERT_EQ(write(stream, "first ", 6), 6);
  // /dev/stdout is a link of this kind.
  fs::create_symlink(fmt::format("/proc/self/fd/{}", stream), folder.path() / "stream");
  write_file(folder.path() / "stream", "second");
  ASSERT_EQ(write(stream, " third", 6), 6);
  close(stream);
  EXPECT_EQ(read_file(file), "first second third");
}

TEST_F(WriteFile, LinksStayLinksEvenIfTheirFileIsStillToCome) {
  fs::create_directory(folder.path() / "inner");
  fs::create_symlink("../second", folder.path() / "inner/first");
  fs::create_symlink("coming", folder.path() / "second");
  for (const char* contents : {"made", "replaced"}) {
    write_file(folder.path() / "inner/first", contents);
    EXPECT_EQ(read_file(folder.path() / "coming"), contents);
    EXPECT_TRUE(fs::is_symlink(folder.path() / "inner/first") && fs::is_symlink(folder.path() / "second"));
  }
  fs::create_symlink("circle", folder.path() / "circle");
  EXPECT_THAT(complaint_of([&] { write_file(folder.path() / "circle", ""); }), HasSubstr("levels of symbolic links"));
  EXPECT_THAT(complaint_of([&] { write_file(folder.path() / "inner", ""); }), HasSubstr("inner: Is a directory."));
}

TEST_F(WriteFile, AFileKeepsItsPermissionsAndANewOneFollowsTheUmask) {
  const mode_t before = umask(027);
  for (const fs::perms permissions : {fs::perms{0600}, fs::perms{0775}}) {
    fs::permissions(file, permissions);
    write_file(file, "new");
    EXPECT_EQ(fs::status(file).permissions(), permissions);
  }
  const fs::path longest_name = folder.path() / std::string(255, 'n');
  write_file(longest_name, "new");
  write_file(longest_name, "newer");
  EXPECT_EQ(fs::status(longest_name).permissions(), fs::perms{0640});
  umask(before);
}

TEST_F(WriteFile, TheFilesOwnPermissionsDecideAndNotTheFolders) {
  fs::permissions(folder.path(), fs::perms{0777});
  fs::permissions(file, fs::perms{0444});
  EXPECT_EXIT(write_as_a_plain_user(file), ExitedWithCode(0), "file: Permission denied.");
  EXPECT_EQ(read_file(file), "old");

  fs::permissions(folder.path(), fs::perms{0555});
  fs::permissions(file, fs::perms{0666});
  EXPECT_EXIT(write_as_a_plain_user(file), ExitedWithCode(0), "^$");
  EXPECT_EQ(read_file(file), "new");
  fs::permissions(folder.path(), fs::perms{0700});
}

TEST_F(WriteFile, AKillDuringTheWriteLeavesOnlyTheOldFile) {
  for (const fs::path& target : {file, folder.path() / "other"})
    EXPECT_EXIT((die_at(SYS_fsync), write_file(target, "new")), KilledBySignal(SIGSYS), "");
  EXPECT_THAT(names(), ElementsAre("file"));
  EXPECT_EQ(read_file(file), "old");
}

TEST_F(WriteFile, WithoutUnnamedFilesASignalWaitsUntilTheDraftIsGone) {
  EXPECT_EXIT((lack_unnamed_files(), limit_file_size(), write_file(file, "new")), KilledBySignal(SIGXFSZ), "");
  EXPECT_THAT(names(), ElementsAre("file"));
  EXPECT_EQ(read_file(file), "old");
  EXPECT_EXIT((lack_unnamed_files(), write_file(file, "new"), std::_Exit(0)), ExitedWithCode(0), "");
  EXPECT_THAT(names(), ElementsAre("file"));
  EXPECT_EQ(read_file(file), "new");
}

TEST_F(WriteFile, TheNextSaveInTheFolderRemovesAStrandedDraft) {
  EXPECT_EXIT((lack_unnamed_files(), die_at(SYS_fsync), write_file(file, "new")), KilledBySignal(SIGSYS), "");
  EXPECT_THAT(names(), ElementsAre(".gridscope-draft-0", "file"));
  write_file(folder.path() / "other", "");
  EXPECT_THAT(names(), ElementsAre("file", "other"));
  EXPECT_EQ(read_file(file), "old");
}

TEST_F(WriteFile, TheDraftOfALivingWriterIsLeftAlone) {
  const int draft = open((folder.path() / ".gridscope-draft-0").c_str(), O_CREAT | O_WRONLY, 0600);
  ASSERT_EQ(flock(draft, LOCK_EX), 0);
  write_file(file, "new");
  EXPECT_THAT(names(), ElementsAre(".gridscope-draft-0", "file"));
  EXPECT_EQ(read_file(file), "new");
  close(draft);
}

TEST_F(WriteFile, WritersInOneFolderDoNotMixTheirDrafts) {
  const auto write_side_by_side = [&] {
    std::vector<std::jthread> writers;
    for (const char* name : {"a", "b", "c", "d"}) {
      writers.emplace_back([&, name] {
        for (int round = 0; round < 10; ++round) {
          write_file(folder.path() / name, name);
          if (read_file(folder.path() / name) != name) std::_Exit(1);
        }
      });
    }
  };
  EXPECT_EXIT((write_side_by_side(), lack_unnamed_files(), write_side_by_side(), std::_Exit(0)), ExitedWithCode(0), "");
  EXPECT_THAT(names(), ElementsAre("a", "b", "c", "d", "file"));
}

}  // namespace
}  // namespace gridscope::testing
