#include "app/compile/nvrtc.hpp"

#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process.hpp"

namespace gridscope {

namespace {

/// NVRTC would read any file that a directive names and echo it in its errors, and a scene may be someone else's. This
/// errs on the safe side: it knows nothing of strings, and takes any comment's end for one inside a directive.
void refuse_inclusion(std::string_view source) {
  std::string text(source);
  std::erase_if(text, [](char c) {
    return c == '\\' || static_cast<unsigned char>(c) <= ' ' || static_cast<unsigned char>(c) > '~';
  });
  for (const std::string_view lead : {"#", "%:", "?\?=", "*/", "__has_"}) {
    for (const std::string_view directive : {"include", "import", "embed"}) {
      if (text.find(fmt::format("{}{}", lead, directive)) == std::string::npos) continue;
      throw CompileError("A kernel's source cannot {} other files.", directive);
    }
  }
}

}  // namespace

std::string compile_to_ptx(std::string_view source) {
  refuse_inclusion(source);
  ProcessResult result = run_process({helper_path("gridscope-compile").string()}, source, compile_time_limit);
  if (result.timed_out) throw Error("The compiler was stopped after {} seconds.", compile_time_limit.count());
  if (result.status == 1) throw CompileError("{}", trimmed(result.err));
  if (result.status != 0) throw Error("The compiler ended with status {}. {}", result.status, trimmed(result.err));
  return std::move(result.out);
}

}  // namespace gridscope
