#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

inline constexpr double outcome_tabs_width = 170;

/// Shows one finding at a time, or what the kernel printed, beside the inspector. With neither it takes no room.
class OutcomePanel {
 public:
  /// Cuts the room it needs off the right of `box`.
  void show(const Context& context, Box& box);

  /// Returns the finding that is open, or null.
  const Finding* finding(const Workspace& workspace) const;

 private:
  enum class Tab : std::uint8_t { none, findings, output };

  Tab open_tab(const Workspace& workspace) const;
  void tabs(const Context& context, Box row);

  /// The user's choice holds until the source changes. Without a choice, the most important tab is open.
  std::optional<Tab> chosen_;
  Count place_ = 0;
  std::shared_ptr<const Program> program_;
};

}  // namespace gridscope::ui
