#include "app/compile/installed_compiler.hpp"

#include "app/platform/files.hpp"
#include "app/platform/process/process.hpp"
#include "app/platform/system.hpp"

namespace gridscope {

std::vector<std::string> installer_command(const char* action) {
  return {"/usr/bin/env", "bash", resource_path("third_party/compiler.sh").string(), action};
}

std::filesystem::path installed_compiler_folder(const std::stop_token& stop) {
  const ProcessResult found = run_process(installer_command("find"), "", std::chrono::seconds(30), stop);
  return found.status == 0 ? found.out : "";
}

std::filesystem::path toolkit_header_folder(const std::stop_token& stop) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  if (fs::exists(GRIDSCOPE_TOOLKIT_HEADERS, unknown)) return GRIDSCOPE_TOOLKIT_HEADERS;
  const std::optional<fs::path> nvcc = find_program("nvcc");
  for (const fs::path& root :
       {installed_compiler_folder(stop), nvcc ? fs::canonical(*nvcc, unknown).parent_path().parent_path() : ""}) {
    if (fs::path folder = root / "targets/x86_64-linux/include"; !root.empty() && fs::exists(folder, unknown))
      return folder;
  }
  return {};
}

}  // namespace gridscope
