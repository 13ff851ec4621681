#pragma once

#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "app/program/compiler.hpp"

namespace gridscope {

/// Compiles each source once, whichever threads ask for it. A compiler's error is remembered too, and thrown again.
class ProgramCache final : public Compiler {
 public:
  std::shared_ptr<const Program> compile(const std::string& source, const std::string& kernel = "",
                                         const std::stop_token& stop = {}) override;
  std::shared_ptr<const Program> load(const std::string& ptx, const std::string& kernel) override;
  std::shared_ptr<const Syntax> parse(const std::string& source, const std::stop_token& stop = {}) override;
  Optimised optimise(const Program& program, int capability, const std::stop_token& stop) override;

 private:
  using Key = std::pair<std::string, std::string>;
  using Compilation = std::shared_future<std::shared_ptr<const Program>>;

  Compilation compilation_of(const Key& key, const std::stop_token& stop);

  std::mutex mutex_;
  /// The most recently used entry comes first.
  std::list<std::pair<Key, Compilation>> entries_;
  /// Only the last program that came as PTX is kept.
  std::pair<Key, std::shared_ptr<const Program>> loaded_;
  /// The newest comes first.
  std::list<std::pair<std::string, std::shared_ptr<const Syntax>>> parsed_;
};

}  // namespace gridscope
