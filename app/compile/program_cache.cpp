#include "app/compile/program_cache.hpp"

#include "app/compile/compile_program.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/compile/parse_source.hpp"
#include "app/source/pasted_text.hpp"

namespace gridscope {

ProgramCache::Compilation ProgramCache::compilation_of(const Key& key, const std::stop_token& stop) {
  constexpr std::size_t most_entries = 128;
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find(entries_, key, [](const auto& entry) -> const Key& { return entry.first; });
  if (known != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, known);
  } else {
    // The work is deferred, so the first thread to wait does it, outside the lock.
    entries_.emplace_front(key, std::async(std::launch::deferred, [key, stop] {
                             return std::make_shared<const Program>(compile_program(key.first, key.second, stop));
                           }));
    if (entries_.size() > most_entries) entries_.pop_back();
  }
  return entries_.front().second;
}

std::shared_ptr<const Program> ProgramCache::compile(const std::string& source, const std::string& kernel,
                                                     const std::stop_token& stop) {
  const Key key{source, kernel};
  const auto forget = [&] {
    const std::scoped_lock lock(mutex_);
    entries_.remove_if([&](const auto& entry) { return entry.first == key; });
  };
  for (;;) {
    try {
      return compilation_of(key, stop).get();
    } catch (const CompileError&) {
      throw;
    } catch (const Error&) {
      // A compiler that was killed or ran out of time may do better the next time.
      forget();
      throw;
    } catch (const Cancelled&) {
      // It may have been another thread that gave up on it.
      forget();
      if (stop.stop_requested()) throw;
    }
  }
}

std::shared_ptr<const Program> ProgramCache::load(const std::string& ptx, const std::string& kernel) {
  Key key{ptx, kernel};
  const std::scoped_lock lock(mutex_);
  if (!loaded_.second || loaded_.first != key)
    loaded_ = {std::move(key), std::make_shared<const Program>(program_from_ptx(ptx, "", kernel))};
  return loaded_.second;
}

std::shared_ptr<const Syntax> ProgramCache::parse(const std::string& source, const std::stop_token& stop) {
  constexpr std::size_t most_parsed = 8;
  std::unique_lock lock(mutex_);
  const auto known = std::ranges::find(parsed_, source, &decltype(parsed_)::value_type::first);
  if (known != parsed_.end()) return known->second;
  lock.unlock();
  std::shared_ptr<const Syntax> syntax = parse_source(cleaned_source(source).text, stop);
  lock.lock();
  parsed_.emplace_front(source, syntax);
  if (parsed_.size() > most_parsed) parsed_.pop_back();
  return syntax;
}

Optimised ProgramCache::optimise(const Program& program, int capability, const std::stop_token& stop) {
  return gridscope::optimise(program.input, program.symbol, capability, stop);
}

}  // namespace gridscope
