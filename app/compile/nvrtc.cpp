#include "app/compile/nvrtc.hpp"

#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process.hpp"

namespace gridscope {

std::string compile_to_ptx(std::string_view source) {
  ProcessResult result = run_process({helper_path("gridscope-compile").string()}, source, compile_time_limit);
  if (result.timed_out) throw Error("The compiler was stopped after {} seconds.", compile_time_limit.count());
  if (result.status == 1) throw CompileError("{}", trimmed(result.err));
  if (result.status != 0) throw Error("The compiler ended with status {}. {}", result.status, trimmed(result.err));
  return std::move(result.out);
}

}  // namespace gridscope
