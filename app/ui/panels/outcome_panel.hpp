#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// Beside the inspector: the findings, one at a time, or what the kernel printed. With neither it takes no room.
class OutcomePanel {
 public:
  /// Takes its part off the right of `box`.
  void show(Widgets& widgets, Workspace& workspace, Box& box);

  /// The one that is open.
  const Finding* finding(const Workspace& workspace) const;

 private:
  enum class Tab : std::uint8_t { none, findings, output };

  Tab open_tab(const Workspace& workspace) const;
  void tabs(Widgets& widgets, const Workspace& workspace, Box row);

  /// The user's choice, which holds until the source changes. Without one, whatever matters most is open.
  std::optional<Tab> chosen_;
  Count place_ = 0;
  std::shared_ptr<const Program> program_;
};

}  // namespace gridscope::ui
