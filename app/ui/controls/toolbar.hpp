#pragma once

#include <string>

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// Above the picture: where to go, what the labels show, and which engine ran.
class Toolbar {
 public:
  void show(Widgets& widgets, Workspace& workspace, Box box, bool slow);
  /// Only the go-to field, and only while it is in use.
  void show_presenting(Widgets& widgets, Workspace& workspace, const Box& stage);
  const std::string& status() const { return status_; }

 private:
  void go_to(Widgets& widgets, Workspace& workspace, const Box& box);

  bool going_ = false;
  std::string destination_;
  std::string complaint_;
  std::string status_;
};

}  // namespace gridscope::ui
