#pragma once

#include <optional>
#include <string>

#include "app/base/bytes.hpp"
#include "app/platform/process/child.hpp"
#include "app/platform/runtime/protocol.hpp"

namespace gridscope {

/// This is an address in the program's own process.
using Address = runtime::Word;

/// Later guards go ahead of earlier ones.
struct PageGuard {
  Range addresses;
  runtime::Allowed allowed;
  bool operator==(const PageGuard&) const = default;
};

/// This is a whole program as it runs. The functions that use its memory work only while it waits in a call. They throw
/// `Child::Gone` if it has ended.
class HostProcess {
 public:
  HostProcess(const Child::Setup& setup, const std::stop_token& stop) : child_(setup, stop) {}

  runtime::Call next_call();
  void finish_call(runtime::Word result);
  Child::Ending wait() { return child_.wait(); }
  std::stop_token stop_token() const { return child_.stop_token(); }
  std::optional<Limit> limit_reached() const { return child_.limit_reached(); }

  /// These two functions return how many of the bytes exist.
  Count read(Address address, std::span<std::byte> into);
  Count write(Address address, std::span<const std::byte> from);
  /// Returns the text up to its terminating zero.
  std::string text_at(Address address);

  /// Gives the program memory with `fill` in each word. Returns whether there was room.
  bool map(Address address, Count bytes, std::uint32_t fill);
  void unmap(Address address, Count bytes);
  /// The guards hold from the end of this call on, but never against gridscope's own reads and writes.
  void set_guards(std::vector<PageGuard> guards) { guards_ = std::move(guards); }
  /// Prints on the program's standard output, in order with what the program prints itself.
  void print(std::string_view text);
  /// `answer_call` gives the result of each call that the function makes meanwhile. The guards are dropped.
  void invoke(Address function, const std::array<runtime::Word, 3>& arguments,
              const std::function<runtime::Word(const runtime::Call&)>& answer_call);
  /// Returns the block that `malloc` or `new` gave, if it is known.
  std::optional<Range> heap_block_at(Address address);

 private:
  void order(runtime::Command command, const std::array<runtime::Word, 4>& words);
  runtime::Word answer();
  runtime::Call rest_of_call(runtime::Word start);

  void allow(const Range& addresses, runtime::Allowed allowed);
  void lift_guards();
  void lift_guards_if_on(Address address, std::size_t bytes);

  Child child_;
  std::vector<PageGuard> guards_;
  std::vector<PageGuard> guards_in_force_;
};

}  // namespace gridscope
