#pragma once

#include <string>

#include "app/ui/widgets.hpp"
#include "app/ui/workspace.hpp"

namespace gridscope::ui {

/// Above the picture: where to go, what the labels show, and which engine ran.
class Toolbar {
 public:
  void show(Widgets& widgets, Workspace& workspace, Box box, bool slow);
  const std::string& status() const { return status_; }

 private:
  void go_to(Widgets& widgets, Workspace& workspace, const Box& box);

  std::string destination_;
  std::string complaint_;
  std::string status_;
};

/// The keys that work while no field is being typed in.
void handle_keys(Workspace& workspace);

}  // namespace gridscope::ui
