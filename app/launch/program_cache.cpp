#include "app/launch/program_cache.hpp"

#include "app/compile/nvrtc.hpp"

namespace gridscope {

std::shared_ptr<const Program> ProgramCache::get(const std::string& source, const std::string& kernel) {
  constexpr std::size_t most_entries = 64;
  const auto known = std::ranges::find_if(
      entries_, [&](const Entry& entry) { return entry.source == source && entry.kernel == kernel; });
  if (known != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, known);
  } else {
    Entry entry{source, kernel};
    try {
      entry.program = std::make_shared<const Program>(compile_program(source, kernel));
    } catch (const CompileError&) {
      entry.failure = std::current_exception();
    }
    entries_.push_front(std::move(entry));
    if (entries_.size() > most_entries) entries_.pop_back();
  }
  if (entries_.front().failure) std::rethrow_exception(entries_.front().failure);
  return entries_.front().program;
}

}  // namespace gridscope
