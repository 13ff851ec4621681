#include "app/compile/device_code.hpp"

#include <algorithm>
#include <map>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

using Kind = Declaration::Kind;

void blank(std::string_view part, std::string_view source, std::string& text) {
  const auto start = text.begin() + (part.data() - source.data());
  std::replace_if(start, start + std::ssize(part), [](char c) { return c != '\n'; }, ' ');
}

/// The tokens, and not the directives between them: a kernel may use a macro that `main` defines.
void blank(Tokens tokens, std::string_view source, std::string& text) {
  for (const CppToken& token : tokens) blank(token.text, source, text);
}

/// Whether it is meant for a kernel. If the source has none, the compiler should say what is wrong with this.
bool resembles_kernel(const Declaration& declaration) {
  return std::ranges::any_of(declaration.tokens, [](const CppToken& token) {
    return is_any_of(without_members(token.text), {"threadIdx", "blockIdx"}) || token.kind == CppToken::Kind::comment;
  });
}

Names known_namespaces(const Outline& outline) {
  Names names = {"std", "cooperative_groups"};
  for (const Declaration& each : outline.declarations) {
    if (each.kind != Kind::frame && each.tokens[0].text != "namespace") continue;
    for (const CppToken& token :
         each.tokens.first(std::min<std::size_t>(each.tokens.size(), each.kind == Kind::frame ? 16 : 2))) {
      names.insert(token.text);
    }
  }
  return names;
}

Declarations roots(const Outline& outline) {
  const bool has_kernel = std::ranges::count(outline.declarations, Kind::kernel, &Declaration::kind) > 0;
  const Names namespaces = known_namespaces(outline);
  Declarations found;
  for (const Declaration& each : outline.declarations) {
    // What a macro declares cannot be told from here.
    const bool by_macro = each.kind == Kind::neutral && outline.preprocessed.macros.contains(each.tokens[0].text);
    if (each.kind == Kind::kernel || each.kind == Kind::device || each.kind == Kind::frame || by_macro ||
        (each.kind == Kind::using_namespace && !each.names.empty() && namespaces.contains(each.names.back())) ||
        (!has_kernel && resembles_kernel(each))) {
      found.insert(&each);
    }
  }
  return found;
}

/// Makes a declaration fit for NVRTC, and adds the tokens that remain of it to `remaining`.
void trim(const Declaration& declaration, const Outline& outline, std::string& text, std::vector<Tokens>& remaining,
          int depth = 0) {
  constexpr int deepest_class = 8;
  const Tokens tokens = declaration.tokens;
  if (declaration.kind == Kind::constexpr_function) {
    const std::string_view word = std::ranges::find(tokens, "constexpr", &CppToken::text)->text;
    text.replace(word.data() - outline.source.data(), word.size(), device_constexpr);
  }
  if (declaration.members.empty() || depth == deepest_class) {
    remaining.push_back(tokens);
    return;
  }
  remaining.emplace_back(tokens.begin(), declaration.members.begin());
  remaining.emplace_back(declaration.members.end(), tokens.end());
  for (const Declaration& member : outline.reader.read(declaration.members)) {
    if (member.kind == Kind::host_function ||
        (member.kind == Kind::host_variable && member.tokens[0].text == "static")) {
      blank(member.tokens, outline.source, text);
    } else {
      trim(member, outline, text, remaining, depth + 1);
    }
  }
}

void blank_the_rest(const Outline& outline, DeviceCode& code) {
  for (const std::string_view directive : outline.preprocessed.removed) blank(directive, outline.source, code.text);
  auto pragma = outline.preprocessed.pragmas.begin();
  for (const Declaration& each : outline.declarations) {
    const bool kept = code.kept.contains(&each);
    if (!kept) blank(each.tokens, outline.source, code.text);
    const std::string_view extent = text_of(each.tokens);
    for (; pragma != outline.preprocessed.pragmas.end() && pragma->begin() < extent.end(); ++pragma) {
      if (!kept && pragma->begin() > extent.begin()) blank(*pragma, outline.source, code.text);
    }
  }
}

}  // namespace

DeviceCode device_code(const Outline& outline, const Declarations& left_out, Tokens wanted) {
  DeviceCode code{.text = std::string(outline.source)};
  // An operator is used without being named.
  constexpr CppToken any_operator{CppToken::Kind::name, "operator", 0};
  std::vector<Tokens> pending = {wanted, Tokens(&any_operator, 1)};
  const auto keep = [&](const Declaration* declaration) {
    if (left_out.contains(declaration) || !code.kept.insert(declaration).second) return;
    trim(*declaration, outline, code.text, pending);
    if (declaration->kind != Kind::using_namespace)
      code.declared.insert(declaration->names.begin(), declaration->names.end());
  };
  std::multimap<std::string_view, const Declaration*> offered;
  for (const Declaration& each : outline.declarations) {
    if (each.kind != Kind::neutral && each.kind != Kind::constexpr_function) continue;
    for (const std::string_view name : each.names) offered.emplace(name, &each);
  }

  std::ranges::for_each(roots(outline), keep);
  const Macros& macros = outline.preprocessed.macros;
  while (!pending.empty()) {
    const Tokens tokens = pending.back();
    pending.pop_back();
    for (const CppToken& token : tokens) {
      const std::string_view name = without_members(token.text);
      if (token.kind != CppToken::Kind::name || !code.used.insert(name).second) continue;
      if (const auto macro = macros.find(name); macro != macros.end()) pending.emplace_back(macro->second.body);
      for (auto [offer, end] = offered.equal_range(name); offer != end; ++offer) keep(offer->second);
    }
  }
  blank_the_rest(outline, code);
  return code;
}

}  // namespace gridscope
