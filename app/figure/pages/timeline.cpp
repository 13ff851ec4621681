#include "app/figure/pages/timeline.hpp"

#include "app/base/words.hpp"

namespace gridscope {
namespace {

using Kind = TimelineRow::Kind;

constexpr double row_height = 36;
constexpr double launch_height = 48;
constexpr double lane_width = 12;
constexpr double lane_pitch = 26;
constexpr double timeline_gap = 16;
constexpr double type_size = 14;

double height_of(const TimelineRow& row) { return row.kind == Kind::launch ? launch_height : row_height; }

bool is_copy(const TimelineRow& row) { return row.kind == Kind::upload || row.kind == Kind::download; }

/// Returns the words to the right of the device's lane.
std::string words_beside(const TimelineRow& row) { return is_copy(row) && row.error.empty() ? "" : row.subject; }

/// Returns the distance from the row's top to its first finding.
double findings_start(const TimelineRow& row, double type_scale) {
  return words_beside(row).empty() ? 8 : height_of(row) / 2 + (height_of(row) / 2 - 2) * type_scale;
}

const Swatch& host_colours(const Theme& theme) { return theme.hues[1]; }
const Swatch& device_colours(const Theme& theme) { return theme.hues[0]; }

Swatch colours_of(const Theme& theme, Severity severity) {
  if (severity == Severity::note) return {theme.panel, theme.muted};
  return severity == Severity::error ? theme.illegal : theme.unwritten;
}

}  // namespace

CallTimeline::CallTimeline(Pen& pen, std::vector<TimelineRow> rows, const Box& across)
    : rows_(std::move(rows)),
      across_(across),
      host_(across.left + across.width() * 0.31),
      device_(across.left + across.width() * 0.58) {
  constexpr double most_padding = 32;
  for (const TimelineRow& row : rows_) lanes_ = std::max(lanes_, row.streams.lane + 1);
  device_ -= (lanes_ - 1) * lane_pitch / 2;
  place_rows(pen);
  if (rows_.empty() || rows_.back().kind != Kind::end) return;
  padding_ = std::clamp((across.height() - height()) / real(std::ssize(rows_)) / 2, 0.0, most_padding);
  type_scale_ = 1 + std::min(padding_ / 50, 0.25);
  place_rows(pen);
}

void CallTimeline::place_rows(Pen& pen) {
  double top = 0;
  StreamLanes busy;
  for (TimelineRow& row : rows_) {
    row.top = top;
    row.bottom = top +=
        2 * padding_ + std::max(height_of(row), findings_start(row, type_scale_) + draw_findings(pen, row, 0));
    row.busy_before = std::exchange(busy, row.streams.busy);
  }
}

double CallTimeline::lane_at(int lane) const { return device_ + lane * lane_pitch; }

double CallTimeline::beside() const { return lane_at(lanes_ - 1) + timeline_gap; }

double CallTimeline::middle_of(const TimelineRow& row, double top) const {
  return top + row.top + padding_ + height_of(row) / 2;
}

void CallTimeline::write(Pen& pen, const Span& span, Point anchor, double room, Align align, double size) const {
  const double fitted = std::max(pen.size_to_fit({span}, size * type_scale_, room), size - 2.5);
  pen.text(pen.shortened(span, fitted, room + 1), anchor, fitted, align);
}

void CallTimeline::draw_heading(Pen& pen, const Box& box) const {
  pen.text({"line", Font::sans, pen.theme.muted}, {across_.left, box.centre().y}, text_size::label);
  pen.text({"Host", Font::sans_bold, host_colours(pen.theme).strong}, {host_, box.centre().y}, text_size::heading,
           Align::centre);
  pen.text({lanes_ > 1 ? "Streams" : "Device", Font::sans_bold, device_colours(pen.theme).strong},
           {(device_ + lane_at(lanes_ - 1)) / 2, box.centre().y}, text_size::heading, Align::centre);
  const Span key{"dark: at work · pale: waiting or idle", Font::sans, pen.theme.muted};
  if (pen.width(key, text_size::label) < across_.right - beside() - 24)
    pen.text(key, {across_.right, box.centre().y}, text_size::label, Align::right);
}

void CallTimeline::draw_row(Pen& pen, const TimelineRow& row, double top, LaunchCard look) const {
  draw_lanes(pen, row, top);
  const double middle = middle_of(row, top);
  const Span line = pen.shortened(pen.label(row.line), text_size::label, (host_ - across_.left) * 0.4);
  pen.text(line, {across_.left, middle}, text_size::label);
  const std::string call = row.times > 1 ? fmt::format("{}× {}", grouped(row.times), row.call) : row.call;
  write(pen, {call, row.kind == Kind::end || row.kind == Kind::touch ? Font::sans : Font::mono, pen.theme.ink},
        {host_ - timeline_gap, middle}, host_ - timeline_gap - across_.left - pen.width(line, text_size::label) - 10,
        Align::right, type_size);
  draw_call(pen, row, top, look);
  draw_findings(pen, row, top + row.top + padding_ + findings_start(row, type_scale_));
}

void CallTimeline::draw_lanes(Pen& pen, const TimelineRow& row, double top) const {
  const double start = top + row.top;
  const double middle = middle_of(row, top);
  const auto lane = [&](double x, double from, double to, const Colour& fill) {
    pen.add(Rect{.box = {x - lane_width / 2, from, x + lane_width / 2, to + 0.5}, .fill = fill});
  };
  const Swatch& host = host_colours(pen.theme);
  const Swatch& device = device_colours(pen.theme);
  lane(host_, start, middle, row.blocks && row.busy_before.any() ? host.pale : host.strong);
  if (row.kind != Kind::end) lane(host_, middle, top + row.bottom, host.strong);
  for (int k = 0; k < lanes_; ++k) {
    lane(lane_at(k), start, middle, row.busy_before[k] ? device.strong : device.pale);
    if (row.kind != Kind::end)
      lane(lane_at(k), middle, top + row.bottom, row.streams.busy[k] ? device.strong : device.pale);
  }
}

void CallTimeline::draw_missing_waits(Pen& pen, double top) const {
  const Colour colour = pen.theme.illegal.strong;
  for (const TimelineRow& row : rows_) {
    if (!row.unordered_with) continue;
    const TimelineRow& earlier = rows_[*row.unordered_with];
    const Point from{lane_at(earlier.streams.lane), middle_of(earlier, top)};
    const Point to{row.kind == Kind::touch ? host_ : lane_at(row.streams.lane), middle_of(row, top)};
    const Point way = to - from;
    pen.arrow({from, to - way * (7 / std::max(way.length(), 14.0))}, {colour, 2.5, true}, 10);
    for (const Point end : {from, to})
      pen.add(Rect{{end.x - 6, end.y - 6, end.x + 6, end.y + 6}, colour, {pen.theme.panel, 1.5}, 6});
    write(pen, {"no wait", Font::sans_bold, colour}, {(host_ + device_) / 2, to.y + 13 * type_scale_},
          device_ - host_ - 40, Align::centre, text_size::label);
  }
}

void CallTimeline::draw_call(Pen& pen, const TimelineRow& row, double top, LaunchCard look) const {
  const Theme& theme = pen.theme;
  const double middle = middle_of(row, top);
  const Point host{host_ + lane_width / 2 + 3, middle};
  const Point device{lane_at(row.streams.lane) - lane_width / 2 - 3, middle};
  const bool copies = is_copy(row);
  const bool returns = row.kind == Kind::download || row.kind == Kind::wait;
  const Colour colour = !row.error.empty()         ? theme.illegal.strong
                        : row.kind == Kind::launch ? device_colours(theme).strong
                        : copies                   ? theme.ink
                                                   : theme.muted;
  const Stroke stroke{colour, copies || row.kind == Kind::launch ? 2.0 : 1.0, row.kind == Kind::wait};
  if (row.kind != Kind::end && row.kind != Kind::touch)
    pen.arrow(returns ? std::vector{device, host} : std::vector{host, device}, stroke);
  std::string above = !row.error.empty()                    ? row.error
                      : row.kind == Kind::launch            ? "the host goes on at once"
                      : copies                              ? row.subject
                      : row.blocks && row.busy_before.any() ? "the host waits"
                                                            : "";
  if (!row.streams.name.empty() && row.error.empty())
    above = fmt::format("{}in {}", copies ? above + ", " : "", row.streams.name);
  write(pen, {above, Font::sans, row.error.empty() && !copies ? theme.muted : colour},
        {(host_ + device_) / 2, middle - 10 * type_scale_}, device_ - host.x - 23, Align::centre, text_size::label);
  if (row.kind != Kind::launch) {
    return write(pen, {words_beside(row), Font::sans, theme.muted}, {beside(), middle}, across_.right - beside(),
                 Align::left, type_size);
  }
  const double reach = (launch_height / 2 - 6) * type_scale_;
  const Box card{beside(), middle - reach, across_.right, middle + reach};
  const Swatch& colours = row.error.empty() ? device_colours(theme) : theme.illegal;
  const bool lit = look == LaunchCard::lit;
  pen.add(Rect{card, colours.strong.faded(lit ? 0.24 : 0.1), {colours.strong, lit ? 2.0 : 1.0}, 6});
  write(pen, {row.subject, Font::mono_bold, theme.ink}, {card.left + 12, middle}, card.width() - 40, Align::left,
        type_size);
  pen.add(Path{{{card.right - 18, middle - 5}, {card.right - 13, middle}, {card.right - 18, middle + 5}},
               {colours.strong, 2}});
}

double CallTimeline::draw_findings(Pen& pen, const TimelineRow& row, double top) const {
  Box box{beside() + 12, top, across_.right, top + 1000};
  for (const Finding& finding : row.findings) {
    const Colour colour = colours_of(pen.theme, finding.severity).strong;
    const double start = box.top;
    const Spans words = {{fmt::format("{}: ", finding.kind), Font::sans_bold, colour},
                         {finding.message, Font::sans, finding.severity == Severity::note ? colour : pen.theme.ink}};
    box.top += pen.paragraph(words, box, text_size::remark, 10);
    if (!finding.cause.empty())
      box.top += pen.paragraph({{finding.cause, Font::sans, pen.theme.muted}}, box, text_size::remark, 10);
    pen.add(Rect{.box = {box.left - 12, start + 2, box.left - 9, box.top - 2}, .fill = colour, .radius = 1.5});
    box.top += 8;
  }
  return box.top - top;
}

}  // namespace gridscope
