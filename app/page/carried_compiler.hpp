#pragma once

#include "app/pipeline/live/bundle.hpp"

namespace gridscope::page {

LiveBundle unarchived_bundle(std::string bytes);

/// Answers with what a bundle carries. The bundle must outlive it.
class CarriedCompiler final : public Compiler {
 public:
  explicit CarriedCompiler(const LiveBundle& bundle) : bundle_(bundle) {}

  std::shared_ptr<const Program> compile(const std::string& source, const std::string& kernel,
                                         const std::stop_token& stop) override;
  std::shared_ptr<const Program> load(const std::string& ptx, const std::string& kernel) override;
  std::shared_ptr<const Syntax> parse(const std::string& source, const std::stop_token& stop) override;
  Optimised optimise(const Program& program, int capability, const std::stop_token& stop) override;

 private:
  const LiveBundle& bundle_;
};

}  // namespace gridscope::page
