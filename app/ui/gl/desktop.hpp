#pragma once

#include <imgui.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace gridscope::ui {

/// What GLFW lacks and SDL has: the system's file dialogs, and pictures on the clipboard. SDL starts at the first use.
class Desktop {
 public:
  struct Answer {
    /// False where the system has no dialog to show.
    bool shown;
    /// Empty if the user cancelled.
    std::filesystem::path file;
  };

  Desktop() = default;
  ~Desktop();
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;

  enum class Purpose : std::uint8_t { read, write, folder };

  void ask_for_file(Purpose purpose, const std::filesystem::path& suggestion);
  /// Once, when the dialog has closed.
  std::optional<Answer> take_answer();

  void copy_png(std::string png);

  /// Answers other programs, and returns whether that must be done again soon: a dialog is open, or the clipboard is
  /// ours.
  bool serve();

 private:
  /// The dialog's thread may outlive us.
  struct Mailbox {
    std::mutex mutex;
    std::optional<Answer> answer;
  };

  bool start();
  /// While the clipboard holds our picture, GLFW would ask SDL for text, and wait for ever on the thread that answers.
  void guard_pasting();

  bool started_ = false;
  std::shared_ptr<Mailbox> dialog_;
  std::string suggestion_;
  /// SDL holds the picture for as long as it is on the clipboard.
  std::weak_ptr<std::string> clipboard_;
  const char* (*paste_)(ImGuiContext*) = nullptr;
};

}  // namespace gridscope::ui
