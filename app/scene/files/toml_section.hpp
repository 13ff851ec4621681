#pragma once

// In a debug build toml++ would abort on a header such as `[}]`, which it otherwise reports.
#define TOML_ASSERT(expr) static_assert(true)
#include <toml++/toml.h>

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/base/error.hpp"

namespace gridscope {

/// A section is one table of a hand-edited file. Each `read` leaves its target alone if the key is absent. For a wrong
/// value it throws an error with the line, the key and what was expected.
class TomlSection {
 public:
  TomlSection(const toml::table* table, std::string path, std::string_view file)
      : table_(table), path_(std::move(path)), file_(file) {}

  TomlSection section(std::string_view key);
  /// Returns the tables of `[[key]]`.
  std::vector<TomlSection> sections(std::string_view key);
  /// Returns the key's value, or null. From now on the key counts as known.
  const toml::node* find(std::string_view key);
  [[noreturn]] void fail(std::string_view key, std::string_view complaint) const;

  void read(std::string_view key, std::string& value);
  void read(std::string_view key, bool& value);
  void read(std::string_view key, std::int64_t& value);
  void read(std::string_view key, double& value, double lowest, double highest);
  /// Reads a list of strings and numbers, or a lone value. Each is returned as text.
  std::optional<std::vector<std::string>> texts(std::string_view key);
  /// Reads a table of strings and numbers, each as text.
  void read(std::string_view key, std::map<std::string, std::string>& values);

  template <class Enum>
  void choose(std::string_view key, Enum& value, std::span<const std::string_view> names) {
    if (const std::optional<std::size_t> index = choice(key, names)) value = static_cast<Enum>(*index);
  }

  /// Throws for a key that nothing asked for, and suggests the nearest that something did.
  void finish() const;

 private:
  std::optional<std::size_t> choice(std::string_view key, std::span<const std::string_view> names);
  std::string text_of(std::string_view key, const toml::node& node) const;

  const toml::table* table_;
  std::string path_;
  std::string_view file_;
  std::vector<std::string> known_;
};

}  // namespace gridscope
