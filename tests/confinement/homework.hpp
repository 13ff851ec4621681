#pragma once

#include <gmock/gmock.h>

#include "app/host/run_program.hpp"
#include "tests/support/command.hpp"

namespace gridscope::testing {

/// A test has a folder of its own, in which `course/hw/` is that of the program. It is skipped where nothing can be
/// confined.
class Homework : public ::testing::Test {
 protected:
  struct Outcome : ProgramRun {
    std::string output;
  };

  void SetUp() override {
    if (const std::optional<std::string> reason = why_not_confinable()) GTEST_SKIP() << *reason;
  }

  /// Names are relative to the program's folder.
  std::filesystem::path path(const std::string& name) const {
    return (folder_.path() / "course/hw" / name).lexically_normal();
  }

  std::string file(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(path(name).parent_path());
    write_file(path(name), text);
    return path(name).string();
  }

  Sources source(const std::string& name, const std::string& text) const { return {{{file(name, text), text}}}; }

  Outcome run(ProgramRequest request, Build* build = nullptr) {
    std::string output;
    request.folder = path("");
    request.on_output = [&](std::string_view text) { output += text; };
    ProgramRun ran = build == nullptr ? run_program(request, runner_, {}) : run_program(request, *build, runner_, {});
    return {std::move(ran), std::move(output)};
  }

  ScratchFolder folder_;
  Runner runner_{EngineChoice::cpu};
};

}  // namespace gridscope::testing
