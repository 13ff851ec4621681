#include "app/ui/state/file_survey.hpp"

#include <algorithm>

#include "app/host/build/toolchain.hpp"
#include "app/host/run_program.hpp"
#include "app/pipeline/preview.hpp"

namespace gridscope::ui {

FileSurvey survey_of(const std::string& source, ProgramCache& programs, const std::stop_token& stop) {
  try {
    if (!programs.parse(source, stop)->outline.has_main) return {};
  } catch (const std::exception&) {
    // The pipeline says why the source cannot be read.
    return {};
  }
  return {.has_main = true, .why_not_confinable = why_not_confinable(), .lacks_toolchain = !has_toolchain()};
}

std::optional<std::string> later_kernel_with_error(Scene scene, ProgramCache& programs, const SharedBudget& budget,
                                                   const std::stop_token& stop) {
  constexpr std::size_t most_kernels = 16;
  std::vector<std::string> kernels;
  try {
    const std::shared_ptr<const Syntax> syntax = programs.parse(scene.source, stop);
    if (std::ranges::count(syntax->outline.declarations, Declaration::Kind::kernel, &Declaration::kind) > 1)
      programs.compile(scene.source, "", stop);
  } catch (const NoSuchKernel& choice) {
    kernels = choice.kernels;
  } catch (const std::exception&) {
    // The pipeline says why the source does not compile.
    return std::nullopt;
  }
  for (std::size_t i = 0; i < std::min(kernels.size(), most_kernels); ++i) {
    scene.kernel = kernels[i];
    const Preview preview = preview_of(scene, programs, budget, stop);
    if (preview.figure_data &&
        std::ranges::count(preview.figure_data->report.findings, Severity::error, &Finding::severity) > 0)
      return i == 0 ? std::nullopt : std::optional(kernels[i]);
  }
  return std::nullopt;
}

}  // namespace gridscope::ui
