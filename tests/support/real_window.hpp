#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <reproc++/reproc.hpp>

#include <fstream>
#include <functional>

#include "app/base/geometry.hpp"
#include "app/draw/theme.hpp"
#include "tests/support/command.hpp"

namespace gridscope::testing {

/// Each pixel of a screenshot is 0xRRGGBB.
struct Screenshot {
  int width = 0;
  std::vector<std::uint32_t> pixels;

  std::uint32_t at(const Point& point) const {
    return pixels.at(static_cast<std::size_t>(point.y) * width + static_cast<std::size_t>(point.x));
  }
  std::vector<std::uint32_t> in(const Box& box) const;
  /// Returns how much of `box` has exactly this colour, from 0 to 1.
  double share(const Box& box, const Colour& colour) const;
};

/// Starts a process that is ended when `process` goes.
void start(reproc::process& process, const std::vector<std::string>& command);

/// Runs gridscope's window on an X server of its own (Xvfb), and sends it real input events (xdotool).
class RealWindow : public ::testing::Test {
 protected:
  RealWindow();
  ~RealWindow() override;
  void SetUp() override;
  void open(const std::vector<std::string>& arguments, const std::string& screen = "1600x900");
  /// Kills the window, as a crash would, and starts it again.
  void restart(const std::vector<std::string>& arguments);
  /// The same, but it returns at once and needs no X server.
  void launch(const std::vector<std::string>& arguments);
  /// Without this call, the window paints only for a screenshot.
  void paint_every_frame() const { std::ofstream(folder_.path() / "paint"); }

  /// Returns what another program gets when it asks the clipboard for this type.
  std::string clipboard(const std::string& type) const;
  void set_clipboard(const std::string& text);

  /// Sends events and returns at once.
  void xdotool(const std::vector<std::string>& arguments) const;
  /// Each of these sends events, and waits until the window has dealt with them.
  void send(const std::vector<std::string>& xdotool_arguments);
  void move_to(const Point& at) {
    send({"mousemove", std::to_string(std::lround(at.x)), std::to_string(std::lround(at.y))});
  }
  void click(const Point& at);
  void click(const std::string& control_id) { click(control(control_id).centre()); }
  void key(const std::string& name) { send({"key", "--delay", "0", name}); }
  void chord(const std::string& modifier, const std::string& name) { key(modifier + "+" + name); }
  void type(const std::string& text) { send({"type", "--delay", "0", "--", text}); }
  /// Replaces the field's text, and stays in it.
  void type_in(const std::string& control_id, const std::string& text);

  /// Returns the state as it was after the last event.
  const nlohmann::json& state() const { return state_; }
  std::string text(const std::string& name) const { return state_.at(name); }
  static Box box_of(const nlohmann::json& box) { return {box.at(0), box.at(1), box.at(2), box.at(3)}; }
  Box control(const std::string& id) const { return box_of(state_.at("controls").at(id)); }
  Screenshot screenshot();
  /// Waits until the window has dealt with all events so far, and has no work left.
  void settle();
  /// Reads the state after each frame, until `done` returns true.
  void wait_until(const std::function<bool()>& done);
  /// Returns whether the window soon spends this much time with no frame and no use of the processor.
  bool comes_to_rest_for(std::chrono::milliseconds time);

  ScratchFolder folder_;
  /// These NAME=VALUE words are added to the window's environment.
  std::vector<std::string> environment_;
  /// If this is set, a task that shows its progress counts as no work.
  bool waits_for_progress_ = false;

 private:
  /// Reads the state, and returns the number of its frame.
  int read_state();
  /// Returns whether a frame was finished since the last call, or within the time limit.
  bool next_frame(std::chrono::milliseconds limit) const;
  long ticks_used();

  std::string display_ = "DISPLAY=";
  std::string window_id_;
  int state_watch_;
  reproc::process server_;
  reproc::process window_;
  reproc::process clipboard_owner_;
  nlohmann::json state_;
};

}  // namespace gridscope::testing
