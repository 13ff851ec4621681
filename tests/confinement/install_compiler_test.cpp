// A script stands in for micromamba, so these tests download nothing.

#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/support/command.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class InstallCompiler : public ::testing::Test {
 protected:
  ProcessResult install_with(const std::string& script) const {
    write_file(tools_.path() / "micromamba", "#!/bin/sh\n" + script);
    std::filesystem::permissions(tools_.path() / "micromamba", std::filesystem::perms::owner_all);
    return run_process({"env", fmt::format("PATH={}:{}", tools_.path().string(), std::getenv("PATH")),
                        "GRIDSCOPE_CACHE=" + cache_.path().string(), gridscope_binary().string(), "install-compiler"},
                       "", std::chrono::minutes(1));
  }

 private:
  ScratchFolder tools_;
  TemporaryFolder cache_;
};

TEST_F(InstallCompiler, AsksOnceForThePinnedCompilersAlone) {
  const std::string installer = R"(mkdir -p "$3"; echo "asked for $*")";
  const ProcessResult first = install_with(installer);
  EXPECT_EQ(first.status, 0) << first.err;
  const std::string pinned = read_file(GRIDSCOPE_TESTS "/../third_party/environment.yml");
  for (const char* package : {"cuda-nvcc=", "gxx_linux-64=", "sysroot_linux-64="}) {
    const std::size_t start = pinned.find(package);
    EXPECT_THAT(first.out, HasSubstr(pinned.substr(start, pinned.find('\n', start) - start)));
  }
  EXPECT_THAT(first.out, Not(HasSubstr("clangdev")));
  EXPECT_THAT(install_with(installer).out, Not(HasSubstr("asked for")));
}

TEST_F(InstallCompiler, SaysThatItFailedAndTriesAgain) {
  for (int attempt = 0; attempt < 2; ++attempt) {
    const ProcessResult result = install_with("echo no network; exit 1");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.out, HasSubstr("no network"));
    EXPECT_THAT(result.err, HasSubstr("The compiler could not be installed."));
  }
}

}  // namespace
}  // namespace gridscope::testing
