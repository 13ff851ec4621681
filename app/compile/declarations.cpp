#include "app/compile/declarations.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

using Kind = Declaration::Kind;

bool is_name(Tokens tokens, std::size_t i) { return i < tokens.size() && tokens[i].kind == CppToken::Kind::name; }
bool is_class_key(std::string_view word) { return is_any_of(word, {"struct", "class", "union", "enum"}); }

bool has_any(Tokens tokens, const Names& words) {
  return std::ranges::any_of(tokens, [&](const CppToken& token) { return words.contains(token.text); });
}

/// What is between the bracket at `open` and its partner, or the end.
Tokens inside(Tokens tokens, std::size_t open) {
  return tokens.subspan(open + 1, closing_bracket(tokens, open).value_or(tokens.size()) - open - 1);
}

Names with_macros_that_lead_to(std::vector<std::string_view> pending, const Macros& macros) {
  std::multimap<std::string_view, std::string_view> users;
  for (const auto& [name, macro] : macros) {
    for (const CppToken& token : macro.body) users.emplace(token.text, name);
  }
  Names words;
  while (!pending.empty()) {
    const std::string_view word = pending.back();
    pending.pop_back();
    if (!words.insert(word).second) continue;
    for (auto [user, end] = users.equal_range(word); user != end; ++user) pending.push_back(user->second);
  }
  return words;
}

/// The length of `namespace a {`, `extern "C" {` or `public:` at the start of `rest`, or 0.
std::size_t frame_length(Tokens rest) {
  if (is_any_of(rest[0].text, {"public", "private", "protected"}) && text_at(rest, 1) == ":") return 2;
  if (rest[0].text == "extern" && text_at(rest, 1).starts_with('"') && text_at(rest, 2) == "{") return 3;
  std::size_t i = rest[0].text == "inline" ? 1 : 0;
  if (text_at(rest, i++) != "namespace") return 0;
  while (is_name(rest, i) && text_at(rest, i + 1) == "::") i += 2;
  if (is_name(rest, i)) ++i;
  return text_at(rest, i) == "{" ? i + 1 : 0;
}

/// The names that a declaration of types or variables brings in, with enumerators.
std::vector<std::string_view> declared_names(Tokens tokens) {
  std::vector<std::string_view> names;
  bool naming = true;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view text = tokens[i].text;
    const std::string_view next = text_at(tokens, i + 1);
    if (text == "{" && has(tokens.first(std::min<std::size_t>(i, 2)), "enum")) {
      for (const Tokens item : split_outside_brackets(inside(tokens, i), ",")) names.push_back(text_at(item, 0));
    }
    if (text == "(" && next == "*" && naming) names.push_back(text_at(tokens, i + 2));
    if (is_any_of(text, {"(", "[", "{"})) i = closing_bracket(tokens, i).value_or(tokens.size());
    if (text == "<" && naming) i = closing_angle(tokens, i).value_or(tokens.size());
    if (is_any_of(text, {"=", ":", ",", "{"})) naming = is_any_of(text, {",", "{"});
    const bool ends_declarator = is_any_of(next, {"=", ";", ",", "[", "{", ":", "", "final"}) ||
                                 (next == "(" && text_at(tokens, i + 2) != "*") || is_class_key(text_at(tokens, i - 1));
    if (naming && is_name(tokens, i) && ends_declarator) names.push_back(text);
  }
  return names;
}

/// `const char* name` is not.
bool is_constant(Tokens head) {
  bool constant = false;
  for (const CppToken& token : head) constant = token.text == "const" || (constant && token.text != "*");
  return constant || has(head, "constexpr");
}

/// A `}` too many ended the last function early, so what came since is its own. In a kernel that must stay an error.
void extend_last_function(std::vector<Declaration>& declarations, const CppToken& brace) {
  const auto is_statement = [](const Declaration& each) {
    const bool opens_function = !each.names.empty() && each.tokens.back().text == "}";
    return each.kind != Kind::frame &&
           (!opens_function || is_any_of(each.tokens[0].text, {"if", "else", "for", "while", "switch", "do"}));
  };
  while (declarations.size() > 1 && is_statement(declarations.back())) declarations.pop_back();
  declarations.back().tokens = Tokens(declarations.back().tokens.data(), &brace + 1);
}

}  // namespace

/// What comes before a declaration's parameters, initialiser or body.
struct DeclarationReader::Head {
  Tokens template_parameters;
  std::size_t start = 0;
  std::size_t end = 0;
  std::string_view last_name;
  bool is_class = false;
  bool is_function = false;
};

DeclarationReader::DeclarationReader(const Macros& macros)
    : macros_(macros),
      kernel_words_(with_macros_that_lead_to({"__global__"}, macros)),
      device_words_(with_macros_that_lead_to({"__global__", "__device__", "__constant__", "__shared__", "__managed__"},
                                             macros)) {}

DeclarationReader::Head DeclarationReader::head_of(Tokens tokens) const {
  Head head;
  std::size_t i = 0;
  for (; i < tokens.size() && !is_any_of(tokens[i].text, {"(", "=", "{", ";"}); ++i) {
    const std::string_view text = tokens[i].text;
    const std::string_view next = text_at(tokens, i + 1);
    const bool attribute =
        is_any_of(text, {"__launch_bounds__", "__maxnreg__", "__align__", "__attribute__", "alignas", "decltype"}) ||
        (macros_.contains(text) && macros_.at(text).takes_arguments);
    head.is_class = head.is_class || is_class_key(text);
    if (text == "operator") {
      head.last_name = text;
      while (i + 1 < tokens.size() && tokens[i + 1].text != "(") ++i;
    } else if (next == "(" && attribute) {
      i = closing_bracket(tokens, i + 1).value_or(tokens.size());
    } else if (text == "<") {
      const std::size_t close = closing_angle(tokens, i).value_or(tokens.size());
      if (i == 1 && tokens[0].text == "template") head = {tokens.subspan(2, close - 2), close};
      i = close;
    } else if (is_name(tokens, i)) {
      head.last_name = text;
    }
  }
  head.end = std::min(i, tokens.size());
  // A macro may spell the name and the parameters.
  const bool by_macro = text_at(tokens, i) == "{" && text_at(tokens, i - 1) == ")" && !head.is_class;
  head.is_function = by_macro || (text_at(tokens, i) == "(" && text_at(tokens, i + 1) != "*");
  return head;
}

/// A macro whose body ends a declaration needs no semicolon after it.
std::size_t DeclarationReader::macro_statement_length(Tokens rest) const {
  const auto found = macros_.find(rest[0].text);
  if (found == macros_.end()) return 0;
  const Macro& macro = found->second;
  if (!is_any_of(text_at(macro.body, macro.body.size() - 1), {"}", ";"})) return 0;
  return macro.takes_arguments && text_at(rest, 1) == "(" ? closing_bracket(rest, 1).value_or(rest.size() - 1) + 1 : 1;
}

std::size_t DeclarationReader::declaration_length(Tokens rest) const {
  if (const std::size_t length = macro_statement_length(rest); length > 0) return length;
  int depth = 0;
  std::optional<bool> is_function;
  std::size_t statement = 0;
  bool past_head = false;
  std::size_t line_start = 0;
  for (std::size_t i = 0; i < rest.size(); ++i) {
    const std::string_view text = rest[i].text;
    if (i > 0 && rest[i].line != rest[i - 1].line) line_start = i;
    // These cannot be inside anything else, so they end what lacks a brace or a semicolon.
    if (kernel_words_.contains(text) || (text == "main" && text_at(rest, i - 1) == "int") ||
        (device_words_.contains(text) && depth == 0 && past_head)) {
      const std::string_view first = rest[statement].text;
      const bool leads_in =
          first == "template" ||
          (!past_head && (first.starts_with("__") || is_any_of(first, {"static", "extern", "inline", "void"})));
      const std::size_t start = leads_in ? statement : std::max(statement, line_start);
      if (start > 0) return start;
    }
    const std::string_view before = text_at(rest, i - 1);
    past_head = past_head || text == "=" || (text == "(" && !before.starts_with("__") && !macros_.contains(before));
    if (text == "{" && !is_function) is_function = head_of(rest.first(i + 1)).is_function;
    if (text == "{") ++depth;
    if (text == "}" && --depth < 0) return i;
    if (depth == 0 && text == ";") return i + 1;
    // Braces in default arguments and members' initialisers are not the body.
    if (depth == 0 && text == "}" && is_function == true && !is_any_of(text_at(rest, i + 1), {",", "{", ")"}))
      return i + 1;
    if (!is_any_of(text, {";", "{", "}"})) continue;
    statement = i + 1;
    past_head = false;
  }
  return rest.size();
}

Declaration DeclarationReader::classified(Tokens tokens) const {
  const Head head = head_of(tokens);
  const Tokens words = tokens.subspan(head.start, head.end - head.start);
  const bool has_body = tokens.back().text != ";" || has(tokens, "{");
  const bool names_type =
      has(words, "typedef") || has(words, "using") || has(words, "namespace") || has(words, "concept");
  Declaration declaration{
      .kind = Kind::host_variable, .tokens = tokens, .template_parameters = head.template_parameters};
  if (head.is_function && !names_type) {
    declaration.names = {head.last_name};
    declaration.parameters = inside(tokens, head.end);
  } else {
    declaration.names = declared_names(tokens.subspan(head.start));
  }

  if (has_any(words, kernel_words_) && (has_body || !head.is_function)) {
    declaration.kind = Kind::kernel;
  } else if (has_any(words, device_words_)) {
    declaration.kind = Kind::device;
  } else if (tokens[0].text == "using" && text_at(tokens, 1) == "namespace") {
    declaration.kind = Kind::using_namespace;
  } else if (head.is_function && !names_type) {
    const bool is_constexpr = has(words, "constexpr") && !has(words, "__host__");
    // `const int n(8);` has the shape of a function.
    const bool initialised = !has_body && is_constant(words) && (is_constexpr || !is_name(tokens, head.end + 1)) &&
                             !declaration.parameters.empty();
    const bool defaulted = is_any_of(text_at(tokens, tokens.size() - 2), {"default", "delete"});
    declaration.kind = initialised || defaulted ? Kind::neutral
                       : is_constexpr           ? Kind::constexpr_function
                                                : Kind::host_function;
  } else if (head.is_class && text_at(tokens, head.end) == "{") {
    declaration.kind = Kind::neutral;
    if (!has(words, "enum")) declaration.members = inside(tokens, head.end);
  } else if (names_type || is_constant(words) || is_class_key(text_at(words, words.size() - 2)) ||
             macro_statement_length(tokens) > 0) {
    declaration.kind = Kind::neutral;
  }
  return declaration;
}

std::vector<Declaration> DeclarationReader::read(Tokens code) const {
  constexpr std::size_t longest_scope = 200;
  std::vector<Declaration> declarations;
  std::string scope;
  std::vector<std::size_t> outer_scope_lengths;
  while (!code.empty()) {
    std::size_t length = frame_length(code);
    if (length > 0) {
      if (code[length - 1].text == "{") outer_scope_lengths.push_back(scope.size());
      for (const CppToken& token : code.first(length)) {
        const bool keyword = is_any_of(token.text, {"inline", "namespace", "extern", "public", "private", "protected"});
        if (token.kind == CppToken::Kind::name && !keyword) scope.append(token.text).append("::");
      }
      declarations.push_back(
          {.kind = Kind::frame, .tokens = code.first(length), .scope = scope.substr(0, longest_scope)});
    } else if (code[0].text != "}") {
      length = declaration_length(code);
      declarations.push_back(classified(code.first(length)));
      declarations.back().scope = scope.substr(0, longest_scope);
    } else if (outer_scope_lengths.empty() && !declarations.empty()) {
      extend_last_function(declarations, code[0]);
    } else {
      declarations.push_back({.kind = Kind::frame, .tokens = code.first(1)});
      if (!outer_scope_lengths.empty()) {
        scope.resize(outer_scope_lengths.back());
        outer_scope_lengths.pop_back();
      }
    }
    code = code.subspan(std::max<std::size_t>(length, 1));
  }
  return declarations;
}

}  // namespace gridscope
