#include "app/compile/parse_source.hpp"

#include <algorithm>

#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/platform/files.hpp"

namespace gridscope {
namespace {

void require_text(std::string_view source) {
  constexpr std::size_t most_bytes = 1 << 20;
  if (source.size() > most_bytes) throw CompileError("The source is larger than 1 MiB.");
  if (const std::size_t at = source.find('\0'); at != std::string_view::npos) {
    const int line = 1 + static_cast<int>(std::ranges::count(source.substr(0, at), '\n'));
    throw compile_error({{.line = line, .message = "the source holds a NUL byte, so it is not UTF-8 text"}}, "");
  }
}

}  // namespace

std::shared_ptr<const Syntax> parse_source(std::string_view source, const std::stop_token& stop) {
  require_text(source);
  const ProcessResult result = run_process({helper_path("gridscope-parse").string()}, source, compile_time_limit, stop);
  require_an_answer(result);
  if (result.status != 0) throw Error("The parser ended without an answer. {}", result.err);
  return std::make_shared<const Syntax>(deserialised_syntax(result.out));
}

}  // namespace gridscope
