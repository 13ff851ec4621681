#include "app/compile/debug/symbol_types.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/compile/ptx/storage.hpp"
#include "app/platform/demangle.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

using Tokens = std::span<const CppToken>;

/// The last name ahead of any `[`.
std::string_view declared_name(Tokens declarator) {
  const auto name = std::ranges::find(declarator, "[", &CppToken::text);
  return name != declarator.begin() && name[-1].kind == CppToken::Kind::name ? name[-1].text : "";
}

/// "tile", from the symbol of `transpose(float*)::tile`.
std::string unmangled(const std::string& symbol) {
  const std::string whole = demangled(symbol);
  return whole.substr(whole.rfind(':') + 1);
}

}  // namespace

std::string with_shared_pointers(std::string_view source) {
  const std::vector<CppToken> tokens = cpp_tokens_without_comments(source);
  std::string text;
  std::size_t copied = 0;
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    depth += tokens[i].text == "{" ? 1 : tokens[i].text == "}" ? -1 : 0;
    if (tokens[i].text != "__shared__" || depth <= 0) continue;
    const auto end = std::ranges::find(tokens.begin() + static_cast<Count>(i), tokens.end(), ";", &CppToken::text);
    if (end == tokens.end()) break;
    const std::size_t after = end->text.end() - source.begin();
    text += source.substr(copied, after - copied);
    copied = after;
    for (const Tokens declarator : split_outside_brackets({&tokens[i], &*end}, ",")) {
      const std::string_view name = declared_name(declarator);
      if (!name.empty()) text += fmt::format(" [[maybe_unused]] decltype(&{0}) {1}{0};", name, shared_pointer_prefix);
    }
    i = end - tokens.begin();
  }
  return text.append(source.substr(copied));
}

void describe_symbols(const DebugInfo& debug, const DebugFunction& kernel, Program& program) {
  std::vector<Declared> known = kernel.shared;
  for (const auto& [symbol, function] : debug.functions) std::ranges::copy(function.shared, std::back_inserter(known));
  std::ranges::copy(debug.variables, std::back_inserter(known));
  for (const Symbol& symbol : program.code.symbols) {
    if (symbol.space == record::Space::local || is_compilers_own(symbol.name)) continue;
    const std::string name = unmangled(symbol.name);
    const auto found = std::ranges::find_if(known, [&](const Declared& each) {
      return each.name == name && (symbol.bytes == 0 || each.shape.size.volume() * each.element.bytes == symbol.bytes);
    });
    program.declared[symbol.region] = found != known.end() ? *found : Declared{name, {}, {{symbol.bytes}}};
  }
}

}  // namespace gridscope
