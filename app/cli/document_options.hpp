#pragma once

// These options change a document: its launch, its view and its figure.

#include <CLI/App.hpp>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/scene/document.hpp"
#include "app/scene/files/lessons.hpp"

namespace gridscope {

class DocumentOptions {
 public:
  void add_launch_options(CLI::App& app);
  void add_picture_options(CLI::App& app);
  void add_no_run_option(CLI::App& app);

  /// Returns whether any option was given.
  bool any() const { return sizes_.data || sizes_.block || sizes_.grid || view_ || !changes_.empty(); }
  /// Returns whether an option sets the launch, or asks not to run the host code.
  bool sets_launch() const { return sizes_.data || sizes_.block || sizes_.grid || replaces_main_; }
  /// Opens a lesson or a file, and applies the options. With no name, it opens the lesson that suits the options.
  Document apply_to(const std::string& name) const;

 private:
  using Change = std::function<void(Document&, const std::string&)>;
  void add_figure_options(CLI::App& app);
  void fill(Document& document, std::string_view pair) const;
  void add(CLI::App& app, const std::string& name, const std::string& form, const std::string& help, Change change);

  Sizes sizes_;
  /// `--array` has given these sizes, which go ahead of a fill's own.
  std::map<std::string, std::string> stated_sizes_;
  bool replaces_main_ = false;
  std::optional<ViewKind> view_;
  std::vector<std::function<void(Document&)>> changes_;
};

}  // namespace gridscope
