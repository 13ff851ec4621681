#include "app/host/build/toolchain.hpp"

#include "app/base/error.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process/process.hpp"

namespace gridscope {

std::vector<std::string> nvcc_command(const std::stop_token& stop) {
  std::error_code unknown;
  if (std::filesystem::exists(GRIDSCOPE_NVCC, unknown) && std::filesystem::exists(GRIDSCOPE_HOST_COMPILER, unknown))
    return {GRIDSCOPE_NVCC, "-ccbin", GRIDSCOPE_HOST_COMPILER};
  constexpr std::string_view remedy =
      "Install the CUDA Toolkit 13, which needs no GPU, and put its nvcc on PATH: "
      "'micromamba create -n cuda -c conda-forge cuda-nvcc=13' is one way.";
  const std::optional<std::filesystem::path> nvcc = find_program("nvcc");
  if (!nvcc) throw Error("Building a whole program needs nvcc, and there is none on PATH. {}", remedy);
  const ProcessResult version = run_process({nvcc->string(), "--version"}, "", std::chrono::seconds(30), stop);
  if (version.out.find("release 13.") == std::string::npos)
    throw Error("Building a whole program needs the nvcc of CUDA 13, and {} is another. {}", nvcc->string(), remedy);
  return {nvcc->string()};
}

}  // namespace gridscope
