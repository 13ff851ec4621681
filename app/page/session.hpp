#pragma once

#include "app/page/actions.hpp"
#include "app/page/carried_compiler.hpp"
#include "app/page/reply.hpp"
#include "app/pipeline/launch_shelf.hpp"

namespace gridscope::page {

/// A session answers the page's script. Each request has the whole state, so the script can end a long launch by
/// throwing the session away.
class Session {
 public:
  explicit Session(LiveBundle bundle) : bundle_(std::move(bundle)) {}

  /// The request and the reply are JSON, as page/web/messages.ts describes them.
  std::string answer(const std::string& request);

 private:
  /// The picture depends on these.
  struct Inputs {
    Slide slide;
    Room room;
    const Theme* theme;
    bool operator==(const Inputs&) const = default;
  };

  /// Sets the plan, and either the picture or the problem. They are kept if they are up to date.
  void show(const Inputs& inputs, const std::optional<Item>& hovered = {});
  void draw(const Inputs& inputs, const std::optional<Item>& hovered);
  AnalysedLaunch& launch_of(const Scene& scene, const View& view);

  const LiveBundle bundle_;
  CarriedCompiler compiler_{bundle_};
  LaunchShelf shelf_{{EngineChoice::cpu, page_memory}, compiler_};
  Fonts fonts_;

  std::optional<Inputs> shown_;
  std::optional<Plan> plan_;
  std::unique_ptr<Picture> picture_;
  std::string problem_title_;
  std::string problem_;
};

}  // namespace gridscope::page
