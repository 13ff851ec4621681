#pragma once

// These functions put the state of a whole program into words.

#include "app/ui/state/commands.hpp"

namespace gridscope::ui {

/// An offer is a button.
struct Offer {
  std::string id;
  std::string title;
  Command command;
  std::string tooltip;
};

/// A remark is one line about the program that the picture does not show.
struct Remark {
  Severity severity = Severity::note;
  std::string text;
  std::optional<Offer> offer;
};

struct ProgramStatus {
  /// The origin says whose launch is on show. The detail follows it where there is room.
  std::string origin;
  std::string detail;
  std::optional<Offer> offer;
  /// The verdict is about the whole program. It is empty while there is none.
  std::string verdict;
  /// This is `note` only if nothing is known to be wrong with the program or its run.
  Severity severity = Severity::note;
  std::vector<Remark> remarks;
};

ProgramStatus status_of(const ProgramState& program);

/// Returns the timeline's headline.
std::string headline_of(const ProgramState& program);

/// Returns text such as "line 41", or "util.cu:41" outside the program's main file.
std::string place_of(const Site& site, const ProgramState& program);

}  // namespace gridscope::ui
