// With no conda tool on the machine, ./gridscope downloads one. These tests run it against a server of their own.

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "tests/support/command.hpp"

namespace gridscope::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// Gives every request on a loopback port the same answer.
class LocalServer {
 public:
  LocalServer(std::string_view status, std::string_view body) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);
    EXPECT_TRUE(bind(socket_, any, size) == 0 && listen(socket_, 1) == 0 && getsockname(socket_, any, &size) == 0);
    url = fmt::format("http://127.0.0.1:{}/micromamba", ntohs(address.sin_port));
    thread_ = std::jthread(
        [this, answer = fmt::format("HTTP/1.0 {}\r\nContent-Length: {}\r\n\r\n{}", status, body.size(), body)] {
          for (int client = 0; (client = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0; close(client)) {
            std::array<char, 4096> request{};
            requests += recv(client, request.data(), request.size(), 0) > 0 ? 1 : 0;
            send(client, answer.data(), answer.size(), MSG_NOSIGNAL);
          }
        });
  }
  ~LocalServer() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  std::string url;
  std::atomic<int> requests = 0;

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::jthread thread_;
};

constexpr std::string_view stand_in = "#!/bin/sh\necho \"the stand-in was asked to $1\" >&2\n";
constexpr std::string_view advice =
    "installing the dependencies needs micromamba, mamba or conda, and none is on PATH.";

/// The parameter is the one program on the search path that can download.
class FirstRun : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!find_program(GetParam())) GTEST_SKIP() << "This needs " << GetParam() << ".";
    fs::create_directory(folder_.path() / "bin");
    for (const char* name :
         {"chmod", "dirname", "flock", "mkdir", "mv", "rm", "sed", "sha256sum", "touch", "uname", GetParam().c_str()})
      fs::create_symlink(find_program(name).value(), folder_.path() / "bin" / name);
  }

  /// The script trusts the stand-in in place of the real micromamba, and then creates an environment.
  ProcessResult install_from(const LocalServer& server) const {
    const std::string script =
        R"(source "$0"; micromamba_sha256=$(printf %s "$1" | sha256sum); micromamba_sha256=${micromamba_sha256%% *}
                                  choose_cache; create_environment "$cache/environment")";
    return run_process(
        {"env", "-i", "PATH=" + (folder_.path() / "bin").string(), "GRIDSCOPE_CACHE=" + cache_.path().string(),
         "GRIDSCOPE_MICROMAMBA_URL=" + server.url, find_program("bash").value().string(), "-euo", "pipefail", "-c",
         script, std::string(GRIDSCOPE_TESTS) + "/../third_party/setup.sh", std::string(stand_in)},
        "", std::chrono::minutes(1));
  }

  fs::path downloads() const { return cache_.path() / "bin"; }

 private:
  ScratchFolder folder_;
  TemporaryFolder cache_;
};

TEST_P(FirstRun, DownloadsMicromambaOnceAndAgainIfItIsDamaged) {
  const LocalServer server("200 OK", stand_in);
  for (int run = 0; run < 2; ++run) {
    const ProcessResult result = install_from(server);
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.err, HasSubstr("the stand-in was asked to create"));
    EXPECT_EQ(server.requests, 1);
  }
  write_file(downloads() / "micromamba", "damaged");
  EXPECT_EQ(install_from(server).status, 0);
  EXPECT_EQ(server.requests, 2);
}

TEST_P(FirstRun, NeverRunsADownloadWithAnotherChecksum) {
  const ProcessResult result = install_from(LocalServer("200 OK", std::string(stand_in) + "\n"));
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, AllOf(HasSubstr("wrong checksum"), HasSubstr(advice), Not(HasSubstr("was asked to"))));
  EXPECT_TRUE(fs::is_empty(downloads()));
}

TEST_P(FirstRun, SaysWhatToInstallIfTheDownloadFails) {
  const ProcessResult result = install_from(LocalServer("404 Not Found", ""));
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, AllOf(HasSubstr("404"), HasSubstr(advice)));
  EXPECT_TRUE(fs::is_empty(downloads()));
}

INSTANTIATE_TEST_SUITE_P(With, FirstRun, ::testing::Values("curl", "wget"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace gridscope::testing
