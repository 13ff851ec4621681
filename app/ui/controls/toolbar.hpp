#pragma once

#include <string>

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// The toolbar stands above the picture. It has the go-to field and the View menu, and says which engine ran.
class Toolbar {
 public:
  void show(const Context& context, const Box& bar);
  /// Shows only the go-to field, and only while it is in use.
  void show_presenting(const Context& context, const Box& stage);
  void focus_go_to() { wants_focus_ = true; }

 private:
  void go_to_field(const Context& context, const Box& box);

  bool wants_focus_ = false;
  bool in_use_ = false;
  /// The user pressed Enter in the last frame.
  bool sent_ = false;
  std::string destination_;
};

std::string engine_status(const Workspace& workspace);

}  // namespace gridscope::ui
