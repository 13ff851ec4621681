#include "app/trace/printed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>

#include "app/base/words.hpp"
#include "app/program/number_type.hpp"
#include "kernels/record/print.hpp"

namespace gridscope {
namespace {

using record::Specifier;

static_assert(max_printed == record::most_messages);

/// No greater width or precision can show in the text.
constexpr int most_padding = max_printed_bytes + 1;

/// The C library gets a format that is made here from checked parts, never the kernel's own.
struct Field {
  std::string flags;
  int width;
  /// The precision is negative if there is none.
  int precision;

  /// `allowed` has the flags that C defines for this conversion.
  std::string of(auto value, std::string_view conversion, std::string_view allowed) const {
    std::string format = "%";
    for (const char flag : flags) format.append(allowed.find(flag) == std::string_view::npos ? 0 : 1, flag);
    format.append("*.*").append(conversion);
    std::array<char, most_padding + 1> text{};
    std::snprintf(text.data(), text.size(), format.c_str(), width, precision, value);
    return text.data();
  }

  std::string padded(std::string_view text) const {
    const bool left = width < 0 || flags.find('-') != std::string::npos;
    const std::string room(std::max<Count>(std::abs(width) - std::ssize(text), 0), ' ');
    return left ? std::string(text) + room : room + std::string(text);
  }
};

class Formatter {
 public:
  explicit Formatter(std::string_view message) : rest_(message), cut_(message.size() == record::most_message_bytes) {}

  std::string run() && {
    const auto character = [&](int at) { return at < std::ssize(rest_) ? rest_[at] : '\0'; };
    std::string text;
    for (int used = 0; !rest_.empty() && std::ssize(text) <= max_printed_bytes;) {
      const Specifier specifier = rest_[0] == '%' ? record::specifier_at(character, 0, used) : Specifier{.end = 1};
      const char first = take(specifier.end)[0];
      used += specifier.arguments;
      text += specifier.arguments == 0 ? std::string(1, first) : converted(specifier);
    }
    if (!cut_ && std::ssize(text) <= max_printed_bytes) return text;
    return text.substr(0, max_printed_bytes).append(cut_mark);
  }

 private:
  /// Returns fewer bytes if the message was cut short.
  std::string_view take(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t number() {
    std::array<char, sizeof(std::uint64_t)> bytes{};
    std::ranges::copy(take(bytes.size()), bytes.begin());
    return std::bit_cast<std::uint64_t>(bytes);
  }

  int amount(int stated) {
    return std::clamp(stated == Specifier::in_argument ? static_cast<int>(number()) : stated, -most_padding,
                      most_padding);
  }

  std::string converted(const Specifier& specifier) {
    Field field{.width = specifier.width == Specifier::absent ? 0 : amount(specifier.width),
                .precision = amount(specifier.precision)};
    for (std::uint32_t left = specifier.flags; left != 0; left &= left - 1) {
      field.flags += record::flag_letters()[std::countr_zero(left)];
    }
    const char letter = specifier.conversion;
    if (letter == 's') {
      const std::string_view text = take(rest_.find('\0'));
      take(1);
      return field.padded(text);
    }
    const std::uint64_t bits = number();
    if (letter == 'c') return field.padded(std::string(1, static_cast<char>(bits)));
    if (letter == 'p') return field.padded(bits == 0 ? "(nil)" : fmt::format("{:#x}", bits));
    if (record::takes_real(letter)) return field.of(std::bit_cast<double>(bits), {&letter, 1}, "-+ #0");
    const std::string conversion = {'l', 'l', letter};
    if (letter == 'd' || letter == 'i') {
      const std::uint64_t value = widened(bits, {NumberType::Kind::signed_integer, specifier.bytes * 8});
      return field.of(static_cast<long long>(value), conversion, "-+ 0");
    }
    const unsigned long long value = widened(bits, {NumberType::Kind::unsigned_integer, specifier.bytes * 8});
    return field.of(value, conversion, letter == 'u' ? "-0" : "-#0");
  }

  std::string_view rest_;
  bool cut_;
};

}  // namespace

void keep_first(std::vector<PrintCall>& calls) {
  std::ranges::sort(calls, {}, &PrintCall::order);
  calls.resize(std::min<Count>(std::ssize(calls), max_printed));
}

std::vector<PrintedLine> printed_lines(std::vector<PrintCall> calls) {
  keep_first(calls);
  std::vector<PrintedLine> lines;
  lines.reserve(calls.size());
  for (const PrintCall& call : calls) {
    lines.push_back({static_cast<Count>(call.order / record::most_messages), call.line, Formatter(call.message).run()});
  }
  return lines;
}

std::string lost_calls_text(Count calls, const std::vector<PrintedLine>& kept) {
  const Count lost = calls - std::ssize(kept);
  return lost > 0 ? fmt::format("There was no room for {} of printf.", counted(lost, "more call")) : "";
}

}  // namespace gridscope
