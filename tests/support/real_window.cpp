#include "tests/support/real_window.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <sstream>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/files.hpp"

namespace gridscope::testing {

using namespace std::chrono_literals;

void start(reproc::process& process, const std::vector<std::string>& command) {
  reproc::options options;
  options.stop = {.first = {reproc::stop::terminate, 5s}, .second = {reproc::stop::kill, 5s}};
  if (const std::error_code failure = process.start(command, options))
    throw Error("Cannot run {}: {}.", command[0], failure.message());
}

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

RealWindow::RealWindow() : state_watch_(inotify_init1(IN_CLOEXEC)) {
  // reproc tries to close every possible descriptor for each process that it starts, and these tests start many.
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = std::min<rlim_t>(descriptors.rlim_cur, 256);
  setrlimit(RLIMIT_NOFILE, &descriptors);
  std::filesystem::create_directory(folder_.path() / "frames");
  if (inotify_add_watch(state_watch_, (folder_.path() / "frames").c_str(), IN_MOVED_TO) < 0)
    throw Error("The window's state cannot be watched.");
}

RealWindow::~RealWindow() { close(state_watch_); }

void RealWindow::SetUp() {
  if (find_program("Xvfb") && find_program("xdotool") && find_program("xclip")) return;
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
  xdotool({"mousemove", "1", "1"});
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
  wait_until([&] { return clipboard("UTF8_STRING") == text; });
}

void RealWindow::launch(const std::vector<std::string>& arguments) {
  if (!window_.kill()) window_.wait(10s);
  window_ = reproc::process();
  const std::filesystem::path state_file = folder_.path() / "frames/state.json";
  std::filesystem::remove(state_file);
  state_ = nlohmann::json::object();
  std::vector<std::string> command = {"env",
                                      "--chdir=/",
                                      "--unset=WAYLAND_DISPLAY",
                                      display_,
                                      "GRIDSCOPE_STATE_FILE=" + state_file.string(),
                                      "GRIDSCOPE_PAINT_FILE=" + (folder_.path() / "paint").string(),
                                      "XDG_STATE_HOME=" + folder_.path().string(),
                                      "SDL_FILE_DIALOG_DRIVER=none"};
  command.insert(command.end(), environment_.begin(), environment_.end());
  command.insert(command.end(), {gridscope_binary().string(), "--engine", "cpu"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  start(window_, command);
}

void RealWindow::restart(const std::vector<std::string>& arguments) {
  launch(arguments);
  wait_until([&] { return state_.contains("frame"); });
  window_id_ =
      trimmed(run_process({"env", display_, "xdotool", "search", "--onlyvisible", "--name", "gridscope"}, "", 30s).out);
  if (window_id_.empty()) throw Error("The X server shows no window.");
  send({"windowfocus", window_id_});
}

int RealWindow::read_state() {
  const std::filesystem::path file = folder_.path() / "frames/state.json";
  if (std::filesystem::exists(file)) state_ = nlohmann::json::parse(read_file(file));
  return state_.value("frame", 0);
}

bool RealWindow::next_frame(std::chrono::milliseconds limit) const {
  pollfd watch{.fd = state_watch_, .events = POLLIN};
  std::array<char, 1 << 16> events{};
  return poll(&watch, 1, static_cast<int>(limit.count())) > 0 && read(state_watch_, events.data(), events.size()) > 0;
}

void RealWindow::wait_until(const std::function<bool()>& done) {
  // The time limit of `next_frame` serves a condition that can come true without a frame.
  for (const auto deadline = std::chrono::steady_clock::now() + 90s;; next_frame(100ms)) {
    read_state();
    if (done()) return;
    if (std::chrono::steady_clock::now() > deadline || !window_.wait(0ms).second)
      throw Error("The window did not get there: {}", state_.dump());
  }
}

void RealWindow::settle() {
  // The frame after next waits for the X server later than now, so the one after that has all events that were sent.
  next_frame(0ms);
  const int first_with_all_events = read_state() + 3;
  wait_until([&] {
    const bool settled = state_["settled"] == true;
    if (state_["frame"] >= first_with_all_events) return settled || (waits_for_progress_ && !text("progress").empty());
    // An idle window draws no frames, so it is woken by a change of a property.
    if (settled) xdotool({"set_window", "--role", "tested", window_id_});
    return false;
  });
}

bool RealWindow::comes_to_rest_for(std::chrono::milliseconds time) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + 60s;
  for (Clock::time_point busy_at = Clock::now(); Clock::now() < deadline;) {
    const long ticks = ticks_used();
    if (next_frame(100ms) || ticks_used() != ticks) busy_at = Clock::now();
    if (Clock::now() - busy_at >= time) return true;
  }
  return false;
}

void RealWindow::xdotool(const std::vector<std::string>& arguments) const {
  std::vector<std::string> command = {"env", display_, "xdotool"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const ProcessResult result = run_process(command, "", 30s);
  if (result.status != 0) throw Error("xdotool failed: {}", result.err);
}

void RealWindow::send(const std::vector<std::string>& xdotool_arguments) {
  xdotool(xdotool_arguments);
  settle();
}

void RealWindow::click(const Point& at) {
  send({"mousemove", std::to_string(std::lround(at.x)), std::to_string(std::lround(at.y)), "mousedown", "1", "mouseup",
        "1"});
}

void RealWindow::type_in(const std::string& control_id, const std::string& text) {
  click(control_id);
  chord("ctrl", "a");
  type(text);
}

Screenshot RealWindow::screenshot() {
  const bool painted_already = std::filesystem::exists(folder_.path() / "paint");
  paint_every_frame();
  settle();
  if (!painted_already) std::filesystem::remove(folder_.path() / "paint");
  // An XWD file has big-endian header fields, a colour table, and then the rows of 32-bit pixels.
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
