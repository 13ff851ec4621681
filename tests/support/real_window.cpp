#include "tests/support/real_window.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <sstream>
#include <thread>

#include "app/base/error.hpp"
#include "app/platform/files.hpp"

namespace gridscope::testing {
namespace {

using namespace std::chrono_literals;

void start(reproc::process& process, const std::vector<std::string>& command) {
  reproc::options options;
  options.stop = {.first = {reproc::stop::terminate, 5s}, .second = {reproc::stop::kill, 5s}};
  if (const std::error_code failure = process.start(command, options))
    throw Error("Cannot run {}: {}.", command[0], failure.message());
}

}  // namespace

std::vector<std::uint32_t> Screenshot::in(const Box& box) const {
  std::vector<std::uint32_t> all;
  for (Count y = std::lround(box.top); y < std::lround(box.bottom); ++y) {
    for (Count x = std::lround(box.left); x < std::lround(box.right); ++x) all.push_back(at({real(x), real(y)}));
  }
  return all;
}

double Screenshot::share(const Box& box, const Colour& colour) const {
  const std::vector<std::uint32_t> all = in(box);
  return real(std::ranges::count(all, colour.rgb)) / real(std::ssize(all));
}

void RealWindow::SetUp() {
  if (run_process({"sh", "-c", "command -v Xvfb && command -v xdotool && command -v xclip"}, "", 10s).status == 0)
    return;
  ASSERT_EQ(std::getenv("CI"), nullptr) << "CI must have Xvfb, xdotool and xclip.";
  GTEST_SKIP() << "The window tests need Xvfb, xdotool and xclip.";
}

void RealWindow::open(const std::vector<std::string>& arguments, const std::string& screen) {
  // The server picks a free display and prints its number, and keeps its pixels in a file.
  start(server_, {"Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", screen + "x24", "-fbdir",
                  folder_.path().string()});
  display_ = "DISPLAY=:";
  for (std::uint8_t digit = 0; !server_.read(reproc::stream::out, &digit, 1).second && digit != '\n';)
    display_ += static_cast<char>(digit);
  run_process({"env", display_, "xdotool", "mousemove", "1", "1"}, "", 10s);
  restart(arguments);
}

std::string RealWindow::clipboard(const std::string& type) const {
  return run_process({"env", display_, "xclip", "-out", "-selection", "clipboard", "-target", type}, "", 20s).out;
}

void RealWindow::set_clipboard(const std::string& text) {
  const std::filesystem::path file = folder_.path() / "clipboard.txt";
  write_file(file, text);
  clipboard_owner_ = reproc::process();
  start(clipboard_owner_, {"env", display_, "xclip", "-quiet", "-selection", "clipboard", file.string()});
  settle_until([&] { return clipboard("UTF8_STRING") == text; });
}

void RealWindow::settle_until(const std::function<bool()>& done) {
  for (const auto deadline = std::chrono::steady_clock::now() + 30s; !done(); settle()) {
    if (std::chrono::steady_clock::now() > deadline) throw Error("The window did not get there: {}", state_.dump());
  }
}

void RealWindow::restart(const std::vector<std::string>& arguments) {
  if (!window_.kill()) window_.wait(10s);
  window_ = reproc::process();
  std::filesystem::remove(folder_.path() / "state.json");
  std::vector<std::string> command = {"env",
                                      "--chdir=/",
                                      "--unset=WAYLAND_DISPLAY",
                                      display_,
                                      "GRIDSCOPE_STATE_FILE=" + (folder_.path() / "state.json").string(),
                                      "XDG_STATE_HOME=" + folder_.path().string(),
                                      "SDL_FILE_DIALOG_DRIVER=none",
                                      gridscope_binary().string(),
                                      "--engine",
                                      "cpu"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  start(window_, command);
  settle();
  run_process({"env", display_, "xdotool", "search", "--onlyvisible", "--name", "gridscope", "windowfocus", "--sync"},
              "", 10s);
  settle();
}

int RealWindow::frames_drawn() {
  const std::filesystem::path file = folder_.path() / "state.json";
  if (!std::filesystem::exists(file)) return 0;
  state_ = nlohmann::json::parse(read_file(file));
  return state_["frame"];
}

void RealWindow::settle() {
  // The frame after next waits for the X server later than now, so the one after that has all events that were sent.
  // An idle window draws none, so it is woken by a change of a property.
  const int first_with_all_events = frames_drawn() + 3;
  const auto deadline = std::chrono::steady_clock::now() + 90s;
  while (frames_drawn() < first_with_all_events ||
         (state_["settled"] != true && (!waits_for_progress_ || text("progress").empty()))) {
    if (std::chrono::steady_clock::now() > deadline || !window_.wait(0ms).second)
      throw Error("The window did not settle: {}", state_.dump());
    run_process({"env", display_, "xdotool", "search", "--name", "gridscope", "set_window", "--role", "tested"}, "",
                10s);
    std::this_thread::sleep_for(20ms);
  }
}

void RealWindow::send(const std::vector<std::string>& xdotool_arguments) {
  std::vector<std::string> command = {"env", display_, "xdotool"};
  command.insert(command.end(), xdotool_arguments.begin(), xdotool_arguments.end());
  const ProcessResult result = run_process(command, "", 30s);
  if (result.status != 0) throw Error("xdotool failed: {}", result.err);
  settle();
}

void RealWindow::click(const Point& at) {
  send({"mousemove", std::to_string(std::lround(at.x)), std::to_string(std::lround(at.y)), "click", "1"});
}

void RealWindow::chord(const std::string& modifier, const std::string& name) {
  send({"keydown", modifier});
  key(name);
  send({"keyup", modifier});
}

void RealWindow::type_in(const std::string& control_id, const std::string& text) {
  click(control_id);
  chord("ctrl", "a");
  send({"type", "--", text});
}

Screenshot RealWindow::screenshot() const {
  // An XWD file: big-endian header fields, a colour table, then the rows of 32-bit pixels.
  const std::string file = read_file(folder_.path() / "Xvfb_screen0");
  const auto field = [&](std::size_t index) {
    std::size_t value = 0;
    for (const char byte : file.substr(4 * index, 4)) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
  };
  Screenshot shot{static_cast<int>(field(4)), std::vector<std::uint32_t>(field(4) * field(5))};
  std::memcpy(shot.pixels.data(), &file.at(field(0) + 12 * field(19)), shot.pixels.size() * 4);
  for (std::uint32_t& pixel : shot.pixels) pixel &= 0xffffff;
  return shot;
}

long RealWindow::ticks_used() {
  std::istringstream fields(read_file(fmt::format("/proc/{}/stat", window_.pid().first)));
  std::string skipped;
  for (int i = 0; i < 13; ++i) fields >> skipped;
  long user = 0;
  long system = 0;
  fields >> user >> system;
  return user + system;
}

}  // namespace gridscope::testing
