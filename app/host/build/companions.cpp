#include "app/host/build/companions.hpp"

#include <algorithm>
#include <map>

#include "app/compile/parse_source.hpp"
#include "app/host/build/own_files.hpp"
#include "app/source/pasted_text.hpp"

namespace gridscope {
namespace {

/// Returns `sum` for `float maths::sum<float>(float*, int)`.
std::string plain_name(std::string_view symbol) {
  symbol = symbol.substr(0, symbol.find_first_of("(<["));
  return std::string(symbol.substr(symbol.find_last_of(": ~") + 1));
}

bool defines_function(const Syntax& syntax, const std::string& name) {
  return std::ranges::any_of(syntax.outline.declarations, [&](const Declaration& each) {
    const std::string text = syntax.quoted(each.range);
    const std::size_t body = text.find('{');
    const std::size_t parameters = text.rfind('(', body);
    if (body == std::string::npos || parameters == std::string::npos || text.starts_with("static ")) return false;
    // Clang reads no header, so it has no name for a member of a class that is declared in one.
    return std::ranges::count(each.names, name) > 0 || text.find("::" + name + '(') <= parameters ||
           plain_name(text) == name;
  });
}

}  // namespace

std::vector<SourceFile> companions_defining(const std::vector<std::string>& undefined, const Sources& sources) {
  std::set<std::string> names;
  for (const std::string& symbol : undefined) names.insert(plain_name(symbol));
  if (names.empty() || names.contains("main")) return {};
  const std::vector<SourceFile> others = sources_beside(sources);
  std::map<std::string, std::vector<const SourceFile*>> definers;
  for (const SourceFile& other : others) {
    const auto is_mentioned = [&](const std::string& name) { return other.text.find(name) != std::string::npos; };
    if (std::ranges::none_of(names, is_mentioned)) continue;
    const std::shared_ptr<const Syntax> syntax = parse_source(cleaned_source(other.text).text);
    for (const std::string& name : names) {
      if (!syntax->outline.has_main && defines_function(*syntax, name)) definers[name].push_back(&other);
    }
  }
  std::set<const SourceFile*> chosen;
  for (const auto& [name, files] : definers) {
    if (files.size() == 1) chosen.insert(files.front());
  }
  std::vector<SourceFile> companions;
  for (const SourceFile* file : chosen) companions.push_back(*file);
  return companions;
}

}  // namespace gridscope
