#pragma once

#include "app/launch/assumptions.hpp"
#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Shows what gridscope has assumed about the kernel's arguments, with a field for each. A guess is grey in its field,
/// and comes back when the field is emptied.
class ArgumentsPanel {
 public:
  bool open = false;

  /// Cuts the room it needs off the top of `box`. A closed panel sums up the guesses for the user's own kernel.
  void show(const Context& context, Box& box);

 private:
  void summary(Widgets& widgets, Box& box);
  void field(const Context& context, const Assumption& assumption, const Box& box);
  void scalar(const Context& context, const Assumption& assumption, Box row);
  void contents(const Context& context, const Assumption& assumption, Box box);

  /// These are the assumptions of the last launch that could be bound.
  std::vector<Assumption> assumptions_;
  /// These are the id and the text of the field that is being typed in.
  std::string typing_in_;
  std::string typed_;
};

}  // namespace gridscope::ui
