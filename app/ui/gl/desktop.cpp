#include "app/ui/gl/desktop.hpp"

#include <SDL3/SDL_clipboard.h>
#include <SDL3/SDL_dialog.h>
#include <SDL3/SDL_events.h>
#include <SDL3/SDL_hints.h>
#include <SDL3/SDL_init.h>

#include "app/base/error.hpp"

namespace gridscope::ui {

Desktop::~Desktop() {
  if (started_) SDL_Quit();
}

bool Desktop::start() {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  // Wayland gives the clipboard only to a focused window, and SDL has none here.
  SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "x11,wayland");
  started_ = started_ || SDL_Init(SDL_INIT_VIDEO);
  return started_;
}

void Desktop::ask_for_file(FileAction action, const std::filesystem::path& suggestion) {
  using Owner = std::shared_ptr<Mailbox>;
  dialog_ = std::make_shared<Mailbox>();
  suggestion_ = suggestion.string();
  const SDL_DialogFileCallback deliver = [](void* owner, const char* const* files, int) {
    const std::unique_ptr<Owner> mailbox(static_cast<Owner*>(owner));
    const std::scoped_lock lock((*mailbox)->mutex);
    (*mailbox)->result = {files != nullptr, files != nullptr && *files != nullptr ? *files : ""};
  };
  void* const owner = std::make_unique<Owner>(dialog_).release();
  if (!start()) return deliver(owner, nullptr, 0);
  if (action == FileAction::open_folder)
    return SDL_ShowOpenFolderDialog(deliver, owner, nullptr, suggestion_.c_str(), false);
  if (action != FileAction::open && action != FileAction::open_data)
    return SDL_ShowSaveFileDialog(deliver, owner, nullptr, nullptr, 0, suggestion_.c_str());
  SDL_ShowOpenFileDialog(deliver, owner, nullptr, nullptr, 0, suggestion_.c_str(), false);
}

std::optional<DialogResult> Desktop::take_result() {
  const std::shared_ptr<Mailbox> mailbox = dialog_;
  if (!mailbox) return std::nullopt;
  const std::scoped_lock lock(mailbox->mutex);
  if (mailbox->result) dialog_.reset();
  return mailbox->result;
}

void Desktop::guard_pasting() {
  ImGuiPlatformIO& io = ImGui::GetPlatformIO();
  if (paste_ != nullptr) return;
  paste_ = io.Platform_GetClipboardTextFn;
  io.Platform_ClipboardUserData = this;
  io.Platform_GetClipboardTextFn = [](ImGuiContext* context) {
    auto& desktop = *static_cast<Desktop*>(ImGui::GetPlatformIO().Platform_ClipboardUserData);
    desktop.serve();
    return desktop.clipboard_.expired() ? desktop.paste_(context) : nullptr;
  };
}

void Desktop::copy_png(std::string png) {
  using Owner = std::shared_ptr<std::string>;
  if (!start()) throw Error("The picture cannot be copied: {}.", SDL_GetError());
  auto owner = std::make_unique<Owner>(std::make_shared<std::string>(std::move(png)));
  clipboard_ = *owner;
  guard_pasting();
  const auto provide = [](void* held, const char*, std::size_t* size) -> const void* {
    *size = (*static_cast<Owner*>(held))->size();
    return (*static_cast<Owner*>(held))->data();
  };
  const char* type = "image/png";
  if (!SDL_SetClipboardData(provide, [](void* held) { delete static_cast<Owner*>(held); }, owner.release(), &type, 1)) {
    throw Error("The picture cannot be copied: {}.", SDL_GetError());
  }
}

bool Desktop::serve() {
  for (SDL_Event event; started_ && SDL_PollEvent(&event);) {
  }
  return dialog_ || !clipboard_.expired();
}

}  // namespace gridscope::ui
