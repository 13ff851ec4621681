#include "app/page/carried_compiler.hpp"

#include "app/pipeline/live/bundle_archive.hpp"

namespace gridscope::page {
namespace {

Error no_compiler() { return Error("A live page has no compiler for that. gridscope itself has one."); }

}  // namespace

LiveBundle unarchived_bundle(std::string bytes) { return unarchived<LiveBundle>(std::move(bytes)); }

std::shared_ptr<const Program> CarriedCompiler::compile(const std::string& source, const std::string& kernel,
                                                        const std::stop_token& /*stop*/) {
  return load(source, kernel);
}

std::shared_ptr<const Program> CarriedCompiler::load(const std::string& ptx, const std::string& kernel) {
  const auto found = bundle_.programs.find({ptx, kernel});
  if (found == bundle_.programs.end()) throw no_compiler();
  if (!found->second.program) throw Error("{}", found->second.problem);
  return found->second.program;
}

std::shared_ptr<const Syntax> CarriedCompiler::parse(const std::string& source, const std::stop_token& /*stop*/) {
  const auto found = bundle_.parsed.find(source);
  if (found == bundle_.parsed.end()) throw no_compiler();
  return found->second;
}

Optimised CarriedCompiler::optimise(const Program& program, int capability, const std::stop_token& /*stop*/) {
  for (const auto& [key, carried] : bundle_.programs) {
    const auto found = carried.optimised.find(capability);
    if (carried.program.get() == &program && found != carried.optimised.end() && !found->second.symbol.empty())
      return found->second;
  }
  throw Error("This page does not know how many registers the kernel takes on that card. gridscope itself can tell.");
}

}  // namespace gridscope::page
