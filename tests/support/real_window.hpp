#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <reproc++/reproc.hpp>

#include <functional>

#include "app/base/geometry.hpp"
#include "app/draw/theme.hpp"
#include "tests/support/command.hpp"

namespace gridscope::testing {

/// The pixels of a screen, as 0xRRGGBB.
struct Screenshot {
  int width = 0;
  std::vector<std::uint32_t> pixels;

  std::uint32_t at(const Point& point) const {
    return pixels.at(static_cast<std::size_t>(point.y) * width + static_cast<std::size_t>(point.x));
  }
  std::vector<std::uint32_t> in(const Box& box) const;
  /// How much of `box` has exactly this colour, from 0 to 1.
  double share(const Box& box, const Colour& colour) const;
};

/// Runs gridscope's window on an X server of its own (Xvfb), and sends it real input events (xdotool).
class RealWindow : public ::testing::Test {
 protected:
  void SetUp() override;
  void open(const std::vector<std::string>& arguments, const std::string& screen = "1600x900");

  /// Kills the window, as a crash would, and starts it again.
  void restart(const std::vector<std::string>& arguments);
  /// What another program gets when it asks the clipboard for this type.
  std::string clipboard(const std::string& type) const;

  void set_clipboard(const std::string& text);

  /// Each waits until the window has dealt with the events.
  void send(const std::vector<std::string>& xdotool_arguments);
  void move_to(const Point& at) {
    send({"mousemove", std::to_string(std::lround(at.x)), std::to_string(std::lround(at.y))});
  }
  void click(const Point& at);
  void click(const std::string& control_id) { click(control(control_id).centre()); }
  void key(const std::string& name) { send({"key", name}); }
  /// With the modifier held, as a person would.
  void chord(const std::string& modifier, const std::string& name);
  /// Replaces the field's text, and stays in it.
  void type_in(const std::string& control_id, const std::string& text);

  /// As of the last event.
  const nlohmann::json& state() const { return state_; }
  std::string text(const std::string& name) const { return state_.at(name); }
  static Box box_of(const nlohmann::json& box) { return {box.at(0), box.at(1), box.at(2), box.at(3)}; }
  Box control(const std::string& id) const { return box_of(state_.at("controls").at(id)); }
  Screenshot screenshot() const;
  /// Waits until the window has dealt with all events so far, and has no work left.
  void settle();
  void settle_until(const std::function<bool()>& done);
  /// Reads the state without waking the window.
  int frames_drawn();
  /// The processor time that the window has used, in clock ticks.
  long ticks_used();

  ScratchFolder folder_;
  /// Whether a task that shows its progress counts as no work.
  bool waits_for_progress_ = false;

 private:
  std::string display_;
  reproc::process server_;
  reproc::process window_;
  reproc::process clipboard_owner_;
  nlohmann::json state_;
};

}  // namespace gridscope::testing
