#include "app/compile/device_code.hpp"

#include <algorithm>
#include <map>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

/// If the source has no kernel, the compiler should say what is wrong with code that looks meant for one.
bool resembles_kernel(const Declaration& declaration) {
  return std::ranges::any_of(declaration.mentions,
                             [](const std::string& name) { return is_any_of(name, {"threadIdx", "blockIdx", "/*"}); });
}

std::string text_of_kept(const Syntax& syntax, const DeclarationSet& kept) {
  const Outline& outline = syntax.outline;
  std::string text = syntax.text;
  blank(text, syntax.whole());
  const auto restore = [&](TextRange range) { std::ranges::copy(range.in(syntax.text), text.begin() + range.begin); };
  // A kernel may use a macro that `main` defines.
  for (const Directive& directive : outline.directives) restore(directive.range);
  auto directive = outline.directives.begin();
  for (const Declaration& each : outline.declarations) {
    const bool is_kept = kept.contains(&each);
    for (; directive != outline.directives.end() && directive->range.begin < each.range.end; ++directive) {
      if (!is_kept && directive->kind == Directive::Kind::pragma && each.range.contains(directive->range.begin))
        blank(text, directive->range);
    }
    if (!is_kept) continue;
    restore(each.range);
    for (const TextRange member : each.host_members) blank(text, member);
    for (const TextRange keyword : each.constexpr_keywords)
      text.replace(keyword.begin, device_constexpr.size(), device_constexpr);
  }
  // Clang has decided each `#if`, so NVRTC compiles the very code that was parsed.
  for (const TextRange skipped : outline.skipped) blank(text, skipped);
  for (const Directive& each : outline.directives) {
    if (each.kind == Directive::Kind::include || each.kind == Directive::Kind::conditional_or_line)
      blank(text, each.range);
  }
  return text;
}

}  // namespace

DeviceCode device_code(const Syntax& syntax, const DeclarationSet& left_out, std::vector<std::string_view> wanted) {
  using enum Declaration::Kind;
  const std::vector<Declaration>& all = syntax.outline.declarations;
  DeviceCode code;
  const auto keep = [&](const Declaration& declaration) {
    if (!left_out.contains(&declaration) && code.kept.insert(&declaration).second)
      wanted.insert(wanted.end(), declaration.mentions.begin(), declaration.mentions.end());
  };
  const bool has_kernel = std::ranges::count(all, kernel, &Declaration::kind) > 0;
  std::multimap<std::string_view, const Declaration*> offered;
  for (const Declaration& each : all) {
    if (each.kind == kernel || each.kind == device || each.kind == scope || (!has_kernel && resembles_kernel(each)))
      keep(each);
    if (each.kind != neutral) continue;
    for (const std::string& name : each.names) offered.emplace(name, &each);
  }
  // An operator is used without being named.
  wanted.emplace_back("operator");
  while (!wanted.empty()) {
    const std::string_view name = wanted.back();
    wanted.pop_back();
    if (!code.used.emplace(name).second) continue;
    for (auto [offer, end] = offered.equal_range(name); offer != end; ++offer) keep(*offer->second);
  }
  code.text = text_of_kept(syntax, code.kept);
  return code;
}

}  // namespace gridscope
