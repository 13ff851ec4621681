#pragma once

#include <functional>
#include <list>

#include "app/pipeline/analysed_launch.hpp"
#include "app/pipeline/view_analyser.hpp"

namespace gridscope {

/// A picture wants the detail of these blocks of its own launch, and of the pinned one.
struct WantedBlocks {
  std::vector<Count> own;
  std::vector<Count> pinned;
};

/// Runs the launches that pictures show, on the caller's thread, and keeps the last two.
class LaunchShelf {
 public:
  /// The progress may be null.
  LaunchShelf(const EngineSetup& setup, Compiler& compiler, Progress* progress = nullptr)
      : compiler_(compiler), runner_(setup, progress) {}

  /// The launch is run only if it is new. It stays valid until two other scenes have been asked for. Throws for a
  /// launch that CUDA would refuse.
  AnalysedLaunch& launch_of(const Scene& scene, const View& view, const std::stop_token& stop);
  /// Makes all that the view needs.
  void analyse(AnalysedLaunch& launch, const View& view, const std::stop_token& stop);
  /// Returns whether any detail was missing.
  bool add_detail(AnalysedLaunch& launch, const std::vector<Count>& blocks, const std::stop_token& stop);

  using LayOut = std::function<WantedBlocks(const FigureData& own, const FigureData* pinned)>;
  /// Lays the picture out again until it has all that it wants. `pinned` may be null.
  void complete(AnalysedLaunch& own, AnalysedLaunch* pinned, const View& view, const LayOut& lay_out,
                const std::stop_token& stop);

 private:
  /// The newest comes first.
  std::list<std::pair<Scene, AnalysedLaunch>> launches_;
  Compiler& compiler_;
  Runner runner_;
  ViewAnalyser analyser_{runner_, compiler_};
};

}  // namespace gridscope
