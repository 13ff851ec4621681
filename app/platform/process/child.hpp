#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "app/platform/process/confinement.hpp"

namespace gridscope {

/// A child is a program that runs beside this one, with a channel to it whose descriptor is in its environment.
class Child {
 public:
  struct Setup {
    std::filesystem::path program;
    /// The first argument is the program's name.
    std::vector<std::string> arguments;
    /// This environment variable names the channel. It may be empty.
    std::string channel_variable;
    /// The child runs in this folder, or in the current one if this is empty.
    std::filesystem::path folder;
    /// This function gets the child's output, on another thread, and the child then reads `input`. Without it, the
    /// child shares this program's streams.
    std::function<void(std::string_view)> on_output;
    std::string input;
    /// A confined child needs `on_output`, and takes no notice of `folder`.
    std::optional<Confinement> confinement;
  };

  struct Ending {
    int status = 0;
    /// The signal is 0 unless one ended the child.
    int signal = 0;
    /// The name is a text such as "Segmentation fault".
    std::string signal_name;

    /// Returns whether Ctrl+C ended the child.
    bool was_interrupted() const;
  };

  /// The channel throws this once the child has closed it.
  struct Gone : std::exception {};

  /// `stop` kills the child.
  Child(const Setup& setup, const std::stop_token& stop);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void send(std::span<const std::byte> bytes) const;
  void receive(std::span<std::byte> bytes) const;

  Ending wait();

  /// Returns a token that is triggered by the caller's, and when a confined child comes to a limit.
  std::stop_token stop_token() const { return ending_.get_token(); }
  /// Returns the limit that has ended a confined child.
  std::optional<Limit> limit_reached() const { return limit_; }

 private:
  using OnStop = std::optional<std::stop_callback<std::function<void()>>>;

  void kill() const;
  void stop_at(Limit limit);
  void listen(int output, const Setup& setup);
  void watch(const Confinement& confinement, const std::stop_token& done);

  int channel_ = -1;
  int process_ = 0;
  /// A child that leads a group of processes is killed together with them.
  bool leads_ = false;
  std::stop_source ending_;
  std::atomic<std::optional<Limit>> limit_;
  std::jthread listener_;
  std::jthread watcher_;
  OnStop on_stop_;
  OnStop on_ending_;
};

}  // namespace gridscope
