#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

namespace gridscope {

/// A program that runs beside this one, with a channel to it whose descriptor is in its environment.
class Child {
 public:
  struct Setup {
    std::filesystem::path program;
    /// With the name that it is to go by first.
    std::vector<std::string> arguments;
    /// The variable that names the channel.
    std::string channel_variable;
    /// Empty for this program's own.
    std::filesystem::path folder;
    /// Gets its output, on another thread, and then it has no input. Without one it shares this program's streams.
    std::function<void(std::string_view)> on_output;
  };

  struct Ending {
    int status = 0;
    /// 0 unless one ended it.
    int signal = 0;
    /// "Segmentation fault"
    std::string signal_name;
  };

  /// Thrown by the channel once the child has closed it.
  struct Gone : std::exception {};

  /// `stop` kills it.
  Child(const Setup& setup, const std::stop_token& stop);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void send(std::span<const std::byte> bytes) const;
  void receive(std::span<std::byte> bytes) const;

  Ending wait();

 private:
  void kill() const;

  int channel_ = -1;
  int process_ = 0;
  /// Whether it leads a group of processes, which are killed with it.
  bool leads_ = false;
  std::jthread listener_;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
};

}  // namespace gridscope
