#pragma once

#include <imgui.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "app/ui/state/commands.hpp"

namespace gridscope::ui {

/// Uses SDL for what GLFW lacks: the system's file dialogs, and pictures on the clipboard. SDL starts at the first use.
class Desktop {
 public:
  Desktop() = default;
  ~Desktop();
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;

  void ask_for_file(FileAction action, const std::filesystem::path& suggestion);
  /// Returns the result once, when the dialog has closed.
  std::optional<DialogResult> take_result();

  void copy_png(std::string png);

  /// Answers other programs, and returns whether that must be done again soon. It must while a dialog is open or
  /// the clipboard holds our picture.
  bool serve();

 private:
  /// The dialog's thread may outlive the `Desktop`, so the two share this.
  struct Mailbox {
    std::mutex mutex;
    std::optional<DialogResult> result;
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
