#pragma once

// The timeline shows a whole program's calls from the top down, between a lane for the host and one for each stream.

#include <bitset>

#include "app/analysis/findings.hpp"
#include "app/draw/pen.hpp"

namespace gridscope {

/// Lane 0 is the default stream's. The other streams take the other lanes in turn.
using StreamLanes = std::bitset<5>;

struct TimelineStreams {
  /// The call works in the stream of this lane and name. The default stream has no name.
  int lane = 0;
  std::string name;
  /// As far as the host knows, these lanes still have work after the call.
  StreamLanes busy;
};

struct TimelineRow {
  enum class Kind : std::uint8_t {
    allocate,
    release,
    upload,
    download,
    fill,
    launch,
    wait,
    event,
    touch,
    nothing,
    end
  };
  Kind kind;
  /// The line is written as "31" or "util.cu:31".
  std::string line;
  std::string call;
  std::string subject;
  /// A call that blocks makes the host wait for the device.
  bool blocks = false;
  Count times = 1;
  /// This is the error that the call returned, or "" if it succeeded.
  std::string error;
  TimelineStreams streams;
  Findings findings;
  /// Nothing makes this row wait for the work of that one.
  std::optional<std::size_t> unordered_with;

  /// `CallTimeline` sets the rest. The distances are from the top of the first row.
  double top = 0;
  double bottom = 0;
  StreamLanes busy_before;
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
  /// Draws an arrow for each wait that is missing, over the rows.
  void draw_missing_waits(Pen& pen, double top) const;

 private:
  void place_rows(Pen& pen);
  double lane_at(int lane) const;
  /// Returns the x at which the words beside the lanes start.
  double beside() const;
  double middle_of(const TimelineRow& row, double top) const;
  void write(Pen& pen, const Span& span, Point anchor, double room, Align align, double size) const;
  void draw_lanes(Pen& pen, const TimelineRow& row, double top) const;
  void draw_call(Pen& pen, const TimelineRow& row, double top, LaunchCard look) const;
  /// Returns the height of the findings.
  double draw_findings(Pen& pen, const TimelineRow& row, double top) const;

  std::vector<TimelineRow> rows_;
  Box across_;
  /// These are the x of the middle of the host's lane, and of the first stream's.
  double host_;
  double device_;
  int lanes_ = 1;
  /// Each row has this padding above and below it.
  double padding_ = 0;
  double type_scale_ = 1;
};

}  // namespace gridscope
