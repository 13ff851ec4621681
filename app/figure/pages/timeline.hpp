#pragma once

// The timeline shows a whole program's calls from the top down, between a lane for the host and one for the device.

#include "app/analysis/findings.hpp"
#include "app/draw/pen.hpp"

namespace gridscope {

struct TimelineRow {
  enum class Kind : std::uint8_t { allocate, release, upload, download, fill, launch, wait, nothing, end };
  Kind kind;
  /// The line is written as "31" or "util.cu:31".
  std::string line;
  std::string call;
  std::string subject;
  /// A call that blocks makes the host wait for all the device's work.
  bool blocks = false;
  Count times = 1;
  /// This is the error that the call returned, or "" if it succeeded.
  std::string error;
  Findings findings;

  /// `CallTimeline` sets the rest. The distances are from the top of the first row.
  double top = 0;
  double bottom = 0;
  /// These say whether the device has work when the row starts, and when it ends.
  bool busy_before = false;
  bool busy_after = false;
};

/// The card of a launch is lit while it is chosen or pointed at.
enum class LaunchCard : std::uint8_t { plain, lit };

class CallTimeline {
 public:
  /// `across` gives the left and right edges. A short program that has ended fills its height, in larger text.
  CallTimeline(Pen& pen, std::vector<TimelineRow> rows, const Box& across);

  double height() const { return rows_.empty() ? 0 : rows_.back().bottom; }
  const std::vector<TimelineRow>& rows() const { return rows_; }

  void draw_heading(Pen& pen, const Box& box) const;
  void draw_row(Pen& pen, const TimelineRow& row, double top, LaunchCard look) const;

 private:
  void place_rows(Pen& pen);
  double middle_of(const TimelineRow& row, double top) const;
  void write(Pen& pen, const Span& span, Point anchor, double room, Align align, double size) const;
  void draw_lanes(Pen& pen, const TimelineRow& row, double top) const;
  void draw_call(Pen& pen, const TimelineRow& row, double top, LaunchCard look) const;
  /// Returns the height of the findings.
  double draw_findings(Pen& pen, const TimelineRow& row, double top) const;

  std::vector<TimelineRow> rows_;
  Box across_;
  /// These are the x of the middle of each lane.
  double host_;
  double device_;
  /// Each row has this padding above and below it.
  double padding_ = 0;
  double type_scale_ = 1;
};

}  // namespace gridscope
