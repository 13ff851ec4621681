#pragma once

#include "app/scene/exercise.hpp"
#include "app/scene/files/toml_section.hpp"

namespace gridscope {

/// Reads the table `exercise`, but for its `attempt`. The scene around that table is the reference.
Exercise read_exercise(TomlSection& section, Scene reference);

/// Reads a key that holds a source. One that is not UTF-8 stands under the same key with `_bytes` added.
std::optional<std::string> stated_source(TomlSection& section, const std::string& key);

}  // namespace gridscope
