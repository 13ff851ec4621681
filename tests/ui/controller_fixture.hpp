#pragma once

#include <gtest/gtest.h>

#include <semaphore>

#include "app/export/carried_scene.hpp"
#include "app/ui/state/controller.hpp"
#include "tests/support/command.hpp"

namespace gridscope::testing {

/// Sends commands to the controller, and needs no window.
class Controller : public ::testing::Test, ui::Frontend {
 protected:
  Controller() { setenv("XDG_STATE_HOME", folder_.path().c_str(), 1); }
  ~Controller() override {
    controller_.reset();
    unsetenv("XDG_STATE_HOME");
  }

  std::filesystem::path path(const std::string& name) const { return folder_.path() / name; }
  const ui::Workspace& workspace() const { return controller_->workspace(); }
  Count n() const { return workspace().scene.data.size.x; }

  void start(const ui::Opening& opening) {
    controller_.reset();
    pipeline_.show(opening.first_scene());
    ui::Frontend& frontend = *this;
    controller_ = std::make_unique<ui::Controller>(opening, pipeline_, frontend, wake_);
    settle();
  }
  void open_scene(std::string_view text) {
    write_file(path("scene.toml"), fmt::format("format = 4\n{}", text));
    start({open_document(path("scene.toml")), EngineChoice::cpu, path("scene.toml")});
  }
  /// Each frame takes a second on the controller's clock, and next to none on the real one.
  void frame() {
    controller_->begin_frame(++seconds_);
    controller_->end_frame({}, ui::Gesture::finished);
  }
  void settle() {
    for (frame(); controller_->working(); frame()) std::ignore = news_.try_acquire_for(std::chrono::milliseconds(5));
  }
  void send(const ui::Command& command) {
    controller_->carry_out(command);
    settle();
  }
  static ui::Edit new_n(Count size) {
    return {[size](Document& document) { document.scene.data.size.x = size; }};
  }
  void step(int direction) { send(ui::Move{ui::Move::Through::presentation, direction}); }
  void choose_file(ui::FileAction action, const std::filesystem::path& file) {
    controller_->carry_out(action);
    send(ui::DialogResult{.shown = true, .file = file});
  }
  Document saved() {
    send(ui::FileAction::save);
    return open_document(path("scene.toml"));
  }

  ScratchFolder folder_;
  std::counting_semaphore<> news_{0};
  std::function<void()> wake_ = [this] { news_.release(); };
  Pipeline pipeline_{EngineChoice::cpu, wake_};
  std::unique_ptr<ui::Controller> controller_;
  std::vector<Item> revealed_;
  double seconds_ = 0;

 private:
  void reveal(const Item& item) override { revealed_.push_back(item); }
  void reveal_line(int /*line*/) override {}
  void zoom(int /*octaves*/) override {}
  void fit() override {}
  void focus_go_to() override {}
  void ask_for_file(ui::FileAction /*action*/, const std::filesystem::path& /*suggestion*/) override {}
  std::string clipboard_text() override { return ""; }
  void copy_text(const std::string& /*text*/) override {}
  void copy_png(std::string /*png*/) override {}
};

}  // namespace gridscope::testing
