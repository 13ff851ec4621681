#pragma once

#include <utility>

#include "app/program/compiler.hpp"

namespace gridscope {

/// Gives one stop token to every compile, so that the code in between need not pass it on.
class StoppableCompiler final : public Compiler {
 public:
  StoppableCompiler(Compiler& compiler, std::stop_token stop) : compiler_(compiler), stop_(std::move(stop)) {}

  std::shared_ptr<const Program> compile(const std::string& source, const std::string& kernel = "",
                                         const std::stop_token& stop = {}) override {
    return compiler_.compile(source, kernel, stop.stop_possible() ? stop : stop_);
  }
  std::shared_ptr<const Program> load(const std::string& ptx, const std::string& kernel) override {
    return compiler_.load(ptx, kernel);
  }
  std::shared_ptr<const Syntax> parse(const std::string& source, const std::stop_token& stop = {}) override {
    return compiler_.parse(source, stop.stop_possible() ? stop : stop_);
  }
  Optimised optimise(const Program& program, int capability, const std::stop_token& /*stop*/) override {
    return compiler_.optimise(program, capability, stop_);
  }

 private:
  Compiler& compiler_;
  std::stop_token stop_;
};

}  // namespace gridscope
