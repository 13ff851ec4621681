#pragma once

#include <string>

#include "app/compile/program_cache.hpp"
#include "app/export/formats.hpp"
#include "app/pipeline/view_analyser.hpp"

namespace gridscope {

struct Exported {
  std::string bytes;
  std::string caption;
  std::string alt_text;
};

/// Takes documents all the way to a figure's bytes, on the caller's thread.
class Exporter {
 public:
  explicit Exporter(const EngineSetup& setup, Progress* progress = nullptr) : runner_(setup, progress) {}

  /// Throws for a launch that CUDA would refuse, as that has no picture. The PDF of a lecture has a page for each step,
  /// and one more for each answer.
  Exported render(const Document& document, Encoder encode, const std::stop_token& stop = {});

 private:
  Page page_of(const Document& document, const std::stop_token& stop);

  Runner runner_;
  ProgramCache programs_;
  ViewAnalyser analyser_{runner_, programs_};
  Fonts fonts_;
};

}  // namespace gridscope
