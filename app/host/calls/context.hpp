#pragma once

// The context is the state that all calls of one program work on.

#include <chrono>
#include <set>

#include "app/host/calls/omissions.hpp"
#include "app/host/device/launcher.hpp"
#include "app/host/journal.hpp"

namespace gridscope {

/// Ends a call with an error for the program.
struct Failure {
  cudaError_t error;
};

/// Checks an argument that CUDA only answers with an error code, such as an unknown flag.
inline void require_valid(bool holds) {
  if (!holds) throw Failure{cudaErrorInvalidValue};
}

struct HostEvent {
  bool is_timed = true;
  std::optional<std::chrono::steady_clock::time_point> recorded;
  /// The event comes after this work.
  StreamClock clock;
};

struct Context {
  HostProcess& process;
  Build& build;
  HostCode& code;
  Allocations& allocations;
  Modules& modules;
  Launcher& launcher;
  Journal& journal;
  Card card;

  /// These are the current call, the lines that led to it, and what the timeline is to show of it.
  runtime::Call call{};
  std::vector<Site> sites;
  std::optional<Step> step;

  /// The key is a thread of the host.
  std::map<runtime::Word, cudaError_t> last_errors;
  /// A launch's fault is `coming` until the host waits for the device, and from then on it is every call's result.
  cudaError_t coming = cudaSuccess;
  cudaError_t sticky = cudaSuccess;
  /// These are what kernels have printed since the host last waited, and the first launch that did.
  std::string unflushed;
  Site unflushed_site;
  Site crash_site;

  runtime::Word next_handle = 0x1000;
  std::set<Stream> streams;
  /// These are the names of all streams that have been created. Each has a lane of the timeline, in this order.
  std::map<Stream, std::string> stream_names;
  /// The current call works in this stream.
  Stream stream = default_stream;
  StreamOrder order;
  Omissions omissions;
  /// The program has allowed each of these kernels this much dynamic shared memory.
  std::map<Address, Count> dynamic_shared_limits;
  std::map<runtime::Word, HostEvent> events;
  /// These are the limits that the program has set.
  std::map<int, Count> limits;
  /// These constant texts have been put into the program's memory.
  std::map<std::string, Address> texts;

  std::string_view name() const { return call.name.data(); }
  Site site() const { return sites.empty() ? Site() : sites.front(); }

  Step& show(Step::Kind kind, std::string subject);
  /// Adds an error finding at this call.
  void blame(FindingKind kind, std::string message, std::string cause = "") const;
  /// Adds the call's work to its stream, and blames it if it may overlap earlier work on the same memory.
  void submit(const std::string& work, std::vector<MemoryUse> uses);
  void blame_clash(const Clash& clash, std::string_view later);
  /// Makes the host wait for this work, or for all. The kernels' output appears, and their fault becomes this call's.
  void wait(const std::optional<StreamClock>& work = std::nullopt);
  void flush_output();
  /// Sets the call's stream.
  void use_stream(runtime::Word handle);

  /// These two functions read a call's parameters and write its results. They fail on a pointer that leads nowhere.
  template <class T>
  T get(Address address) {
    T value{};
    if (process.read(address, std::as_writable_bytes(std::span(&value, 1))) != sizeof value) fail_on_pointer(address);
    return value;
  }
  void put(Address address, const auto& value) {
    if (process.write(address, std::as_bytes(std::span(&value, 1))) != sizeof value) fail_on_pointer(address);
  }
  [[noreturn]] void fail_on_pointer(Address address) const;
};

}  // namespace gridscope
