#include "app/host/process/host_process.hpp"

#include <cstring>

#include "app/base/error.hpp"

namespace gridscope {

using runtime::Command;
using runtime::Word;

runtime::Call HostProcess::next_call() { return rest_of_call(answer()); }

runtime::Call HostProcess::rest_of_call(Word start) {
  runtime::Call call{};
  std::memcpy(call.name.data(), &start, sizeof start);
  child_.receive(std::as_writable_bytes(std::span(&call, 1)).subspan(sizeof start));
  call.name.back() = '\0';
  return call;
}

void HostProcess::finish_call(Word result) {
  if (guards_ != guards_in_force_) {
    lift_guards();
    guards_in_force_ = guards_;
    for (const PageGuard& guard : guards_) allow(guard.addresses, guard.allowed);
  }
  order(Command::finish, {result});
}

void HostProcess::allow(const Range& addresses, runtime::Allowed allowed) {
  order(Command::guard, {static_cast<Word>(addresses.begin), static_cast<Word>(addresses.end - addresses.begin),
                         static_cast<Word>(allowed)});
}

void HostProcess::lift_guards() {
  for (const PageGuard& guard : std::exchange(guards_in_force_, {}))
    allow(guard.addresses, runtime::Allowed::everything);
}

void HostProcess::lift_guards_if_on(Address address, std::size_t bytes) {
  const auto is_on_them = [&](const PageGuard& guard) {
    return std::cmp_less(address, guard.addresses.end) && std::cmp_greater(address + bytes, guard.addresses.begin);
  };
  if (std::ranges::any_of(guards_in_force_, is_on_them)) lift_guards();
}

Count HostProcess::read(Address address, std::span<std::byte> into) {
  lift_guards_if_on(address, into.size());
  order(Command::read, {address, into.size()});
  const Word bytes = answer();
  if (bytes > into.size()) throw Error("The program called CUDA from a signal handler.");
  child_.receive(into.first(bytes));
  return static_cast<Count>(bytes);
}

Count HostProcess::write(Address address, std::span<const std::byte> from) {
  lift_guards_if_on(address, from.size());
  order(Command::write, {address, from.size()});
  child_.send(from);
  return static_cast<Count>(answer());
}

std::string HostProcess::text_at(Address address) {
  std::string text;
  for (std::string part(1024, '\0');;) {
    const Count bytes = read(address + text.size(), std::as_writable_bytes(std::span(part)));
    const std::size_t end = std::min<std::size_t>(part.find('\0'), bytes);
    text.append(part, 0, end);
    if (end < part.size()) return text;
  }
}

bool HostProcess::map(Address address, Count bytes, std::uint32_t fill) {
  order(Command::map, {address, static_cast<Word>(bytes), fill});
  return answer() != 0;
}

void HostProcess::unmap(Address address, Count bytes) { order(Command::unmap, {address, static_cast<Word>(bytes)}); }

void HostProcess::print(std::string_view text) {
  order(Command::print, {text.size()});
  child_.send(std::as_bytes(std::span(text)));
}

void HostProcess::invoke(Address function, const std::array<Word, 3>& arguments,
                         const std::function<Word(const runtime::Call&)>& answer_call) {
  guards_.clear();
  lift_guards();
  order(Command::invoke, {function, arguments[0], arguments[1], arguments[2]});
  // The program sends 0 when the function has returned. Any other word is the start of a call.
  for (Word word = answer(); word != 0; word = answer()) finish_call(answer_call(rest_of_call(word)));
}

std::optional<Range> HostProcess::heap_block_at(Address address) {
  order(Command::find_block, {address});
  const auto start = static_cast<Count>(answer());
  const auto bytes = static_cast<Count>(answer());
  return start == 0 ? std::nullopt : std::optional(Range{start, start + bytes});
}

void HostProcess::order(Command command, const std::array<Word, 4>& words) {
  const runtime::Order order{command, words};
  child_.send(std::as_bytes(std::span(&order, 1)));
}

Word HostProcess::answer() {
  Word word = 0;
  child_.receive(std::as_writable_bytes(std::span(&word, 1)));
  return word;
}

}  // namespace gridscope
