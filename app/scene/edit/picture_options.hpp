#pragma once

// The command line and a live page's address both choose a picture with these options.

#include <functional>
#include <string>
#include <vector>

#include "app/scene/document.hpp"

namespace gridscope {

struct PictureOption {
  /// The name has no dashes in front.
  std::string name;
  std::string form;
  std::string help;
  /// A switch has no value, and gets the one of its two names that was given.
  std::function<void(Document&, const std::string&)> apply;
  /// Only a switch has this second name, which turns it off.
  std::string opposite;
};

const std::vector<PictureOption>& picture_options();

/// A switch has no value.
struct GivenOption {
  std::string name;
  std::optional<std::string> value;
  bool operator==(const GivenOption&) const = default;
};
using GivenOptions = std::vector<GivenOption>;

/// Returns the options that turn `usual` into `view`, but for the one that chooses the kind of view.
GivenOptions options_for(const View& view, const View& usual);

}  // namespace gridscope
