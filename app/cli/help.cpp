#include "app/cli/help.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

constexpr std::size_t help_columns = 80;
constexpr std::size_t meaning_column = 26;

/// Appends the words to `line`, and starts a new line at `column` wherever the next word does not fit.
std::string wrapped(std::string line, std::size_t column, const std::string& sentences) {
  std::string text;
  std::istringstream words(sentences);
  for (std::string word; words >> word;) {
    if (line.size() + word.size() >= help_columns) text += std::exchange(line, "") + '\n';
    line.resize(line.size() <= column ? column : line.size() + 1, ' ');
    line += word;
  }
  return text + line + '\n';
}

std::string help_row(const std::string& name, const std::string& meaning) {
  const std::string start = "  " + name;
  return start.size() + 2 <= meaning_column ? wrapped(start, meaning_column, meaning)
                                            : start + '\n' + wrapped("", meaning_column, meaning);
}

std::string spelling_of(const CLI::Option& option) {
  if (option.get_positional()) return option.get_name();
  std::vector<std::string> names;
  for (const std::string& name : option.get_snames()) names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) names.push_back("--" + name);
  return std::string(trimmed(fmt::format("{} {}", fmt::join(names, ", "), option.get_type_name())));
}

}  // namespace

std::string help_text(const CLI::App& command) {
  std::string text = fmt::format("Usage: {}\n\n{}", command.get_usage(), wrapped("", 0, command.get_description()));
  const std::vector<const CLI::App*> commands = command.get_subcommands(nullptr);
  if (!commands.empty()) text += "\nCommands:\n";
  for (const CLI::App* each : commands) text += help_row(each->get_name(), each->get_description());
  std::vector<std::string> groups = command.get_groups();
  std::ranges::stable_partition(groups, [](const std::string& group) { return group == "Arguments"; });
  for (const std::string& group : groups) {
    text += fmt::format("\n{}:\n", group);
    for (const CLI::Option* option : command.get_options()) {
      if (option->get_group() == group) text += help_row(spelling_of(*option), option->get_description());
    }
  }
  return command.get_footer().empty() ? text : text + '\n' + wrapped("", 0, command.get_footer());
}

}  // namespace gridscope
