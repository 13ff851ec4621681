#pragma once

// A whole program's calls, from the top down, between a lane for the host and one for the device.

#include "app/analysis/findings.hpp"
#include "app/draw/pen.hpp"

namespace gridscope {

struct TimelineRow {
  enum class Kind : std::uint8_t { allocate, release, upload, download, fill, launch, wait, nothing, end };
  Kind kind;
  /// "31", or "util.cu:31"
  std::string line;
  std::string call;
  std::string subject;
  /// Whether the host waits for all that the device has been given.
  bool blocks = false;
  Count times = 1;
  /// What it returned, unless it succeeded.
  std::string error;
  Findings findings;

  /// Set by `CallTimeline`, from the top of the first row.
  double top = 0;
  double bottom = 0;
  /// Whether the device has work as the row starts, and as it ends.
  bool busy_before = false;
  bool busy_after = false;
};

class CallTimeline {
 public:
  /// `across` gives the left and the right. A short program that has ended spreads over its height, in larger type.
  CallTimeline(Pen& pen, std::vector<TimelineRow> rows, const Box& across);

  double height() const { return rows_.empty() ? 0 : rows_.back().bottom; }
  const std::vector<TimelineRow>& rows() const { return rows_; }

  void draw_heading(Pen& pen, const Box& box) const;
  /// `lit` is for the card of a launch that is chosen or pointed at.
  void draw_row(Pen& pen, const TimelineRow& row, double top, bool lit) const;

 private:
  void place_rows(Pen& pen);
  double middle_of(const TimelineRow& row, double top) const;
  void write(Pen& pen, const Span& span, Point anchor, double room, Align align, double size) const;
  void draw_lanes(Pen& pen, const TimelineRow& row, double top) const;
  void draw_deed(Pen& pen, const TimelineRow& row, double top, bool lit) const;
  /// Returns their height.
  double draw_findings(Pen& pen, const TimelineRow& row, double top) const;

  std::vector<TimelineRow> rows_;
  Box across_;
  /// The middles of the lanes.
  double host_;
  double device_;
  /// Above and below each row.
  double air_ = 0;
  double type_scale_ = 1;
};

}  // namespace gridscope
