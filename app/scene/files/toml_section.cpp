#include "app/scene/files/toml_section.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      diagonal = std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter == b[j] ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

const toml::node* TomlSection::find(std::string_view key) {
  if (std::ranges::count(known_, key) == 0) known_.emplace_back(key);
  return table_ == nullptr ? nullptr : table_->get(key);
}

void TomlSection::fail(std::string_view key, std::string_view complaint) const {
  const toml::node* node = table_ == nullptr ? nullptr : table_->get(key);
  throw Error("{}{}: {}{}: {}", file_, node == nullptr ? "" : fmt::format(", line {}", node->source().begin.line),
              path_, key, complaint);
}

TomlSection TomlSection::section(std::string_view key) {
  const toml::node* node = find(key);
  if (node != nullptr && !node->is_table()) fail(key, "expected a table.");
  return {node == nullptr ? nullptr : node->as_table(), fmt::format("{}{}.", path_, key), file_};
}

std::vector<TomlSection> TomlSection::sections(std::string_view key) {
  std::vector<TomlSection> all;
  const toml::node* node = find(key);
  if (node == nullptr) return all;
  if (!node->is_array_of_tables()) fail(key, fmt::format("expected tables that each start with [[{}]].", key));
  for (const toml::node& table : *node->as_array())
    all.emplace_back(table.as_table(), fmt::format("{}{}.", path_, key), file_);
  return all;
}

void TomlSection::read(std::string_view key, std::string& value) {
  const toml::node* node = find(key);
  if (node != nullptr && !node->is_string()) fail(key, "expected text in quotes.");
  if (node == nullptr) return;
  value = node->as_string()->get();
  // A file from Windows has CRLF in its strings. A lone CR may be the only line end that a source has.
  for (std::size_t at = 0; (at = value.find("\r\n", at)) != value.npos;) value.erase(at, 1);
}

void TomlSection::read(std::string_view key, bool& value) {
  const toml::node* node = find(key);
  if (node != nullptr && !node->is_boolean()) fail(key, "expected true or false, without quotes.");
  if (node != nullptr) value = node->as_boolean()->get();
}

void TomlSection::read(std::string_view key, std::int64_t& value) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  value = node->is_number() ? node->value_or(std::int64_t{-1}) : -1;
  if (value < 0) fail(key, "expected a whole number that is not negative, without quotes.");
}

void TomlSection::read(std::string_view key, double& value, double lowest, double highest) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  value = node->value_or(value);
  const bool in_range = node->is_number() && value >= lowest && value <= highest;
  if (!in_range) fail(key, fmt::format("expected a number from {} to {}.", lowest, highest));
}

std::string TomlSection::text_of(std::string_view key, const toml::node& node) const {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_integer()) return std::to_string(node.as_integer()->get());
  if (!node.is_floating_point()) fail(key, "expected a number, or text in quotes.");
  return fmt::to_string(node.as_floating_point()->get());
}

std::optional<std::vector<std::string>> TomlSection::texts(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_array()) return std::vector{text_of(key, *node)};
  std::vector<std::string> all;
  for (const toml::node& item : *node->as_array()) all.push_back(text_of(key, item));
  return all;
}

void TomlSection::read(std::string_view key, std::map<std::string, std::string>& values) {
  const TomlSection inner = section(key);
  if (inner.table_ == nullptr) return;
  for (const auto& [name, node] : *inner.table_) values[std::string(name.str())] = inner.text_of(name.str(), node);
}

std::optional<std::size_t> TomlSection::choice(std::string_view key, std::span<const std::string_view> names) {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  const auto found = std::ranges::find(names, node->value_or(std::string_view()));
  if (found == names.end())
    fail(key, fmt::format("expected {}, in quotes.", listed({names.begin(), names.end()}, "or")));
  return found - names.begin();
}

void TomlSection::finish() const {
  if (table_ == nullptr) return;
  for (const auto& entry : *table_) {
    const std::string_view key = entry.first.str();
    if (std::ranges::count(known_, key) > 0) continue;
    const std::string nearest =
        std::ranges::min(known_, {}, [&](const std::string& each) { return edit_distance(key, each); });
    fail(key, edit_distance(key, nearest) <= 1 + key.size() / 4
                  ? fmt::format("there is no such key. Did you mean '{}'?", nearest)
                  : fmt::format("there is no such key. Here there are {}.", listed(known_)));
  }
}

}  // namespace gridscope
