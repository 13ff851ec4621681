#include "app/program/diagnostic.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Cuts between characters, so that the text stays UTF-8.
std::string shortened(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  while (most_bytes > 0 && (text[most_bytes] & 0xC0) == 0x80) --most_bytes;
  return fmt::format("{}...", text.substr(0, most_bytes));
}

/// Returns the 3 of "kernel.cu(3): ...".
int line_named_by(std::string_view entry) {
  const std::string prefix = fmt::format("{}(", source_file_name);
  int line = 0;
  if (entry.starts_with(prefix)) std::from_chars(entry.data() + prefix.size(), entry.data() + entry.size(), line);
  return line;
}

/// Reads "kernel.cu(3): warning #177-D: words" or "At end of source: error: words".
std::optional<Diagnostic> diagnostic_of(std::string_view entry) {
  const std::size_t error = std::min(entry.find("error: "), entry.find("error #"));
  const std::size_t warning = std::min(entry.find("warning: "), entry.find("warning #"));
  const std::size_t words = entry.find(": ", std::min(error, warning));
  if (words == npos) return std::nullopt;
  // What follows is advice on the compiler's options, which the user cannot set.
  const std::string_view message = entry.substr(words + 2);
  return Diagnostic{.line = line_named_by(entry),
                    .error = error < warning,
                    .message = std::string(trimmed(message.substr(0, message.find(". Consider using -"))))};
}

}  // namespace

std::vector<Diagnostic> read_diagnostics(std::string_view log) {
  constexpr int most_of_a_kind = 20;
  constexpr std::size_t longest_message = 500;
  std::vector<Diagnostic> diagnostics;
  bool open = false;
  for (const std::string_view entry : lines_of(log)) {
    if (entry.starts_with("   ")) {
      if (open) diagnostics.back().message += fmt::format(" {}", trimmed(entry));
    } else if (const std::optional<Diagnostic> next = diagnostic_of(entry)) {
      open = std::ranges::count(diagnostics, next->error, &Diagnostic::error) < most_of_a_kind &&
             std::ranges::count(diagnostics, *next) == 0;
      if (open) diagnostics.push_back(*next);
    } else {
      // A missing brace is found at the end of the source, and a note says where its partner is.
      if (open && diagnostics.back().line == 0 && entry.find("to match this") != npos) {
        diagnostics.back().line = line_named_by(entry);
        diagnostics.back().message += entry.substr(entry.find("to match this") - 1);
      }
      open = false;
    }
  }
  for (Diagnostic& diagnostic : diagnostics) diagnostic.message = shortened(diagnostic.message, longest_message);
  return diagnostics;
}

CompileError compile_error(std::vector<Diagnostic> diagnostics, std::string_view source) {
  constexpr std::size_t longest_quote = 200;
  const std::vector<std::string_view> lines = lines_of(source);
  std::string text;
  for (const auto& [line, error, message] : diagnostics) {
    const std::string_view severity = error ? "error" : "note";
    if (line < 1 || line > std::ssize(lines)) {
      text += fmt::format("{}: {}\n", severity, message);
    } else {
      text += fmt::format("Line {}: {}: {}\n    {}\n", line, severity, message,
                          shortened(trimmed(lines[line - 1]), longest_quote));
    }
  }
  CompileError failure("{}", trimmed(text));
  failure.diagnostics = std::move(diagnostics);
  return failure;
}

}  // namespace gridscope
