#include "app/compile/missing_constants.hpp"

#include <algorithm>
#include <charconv>

#include "app/base/words.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

/// This is what the source does with a name.
struct ConstantUses {
  bool are_all_reads = true;
  /// The name is compared, counted with, or part of an index.
  bool as_size = false;
  /// The name is in the brackets of an array's declaration, where only a constant can stand.
  bool as_array_length = false;
  /// The name is the length of a row, as in `a[i * N + j]`, `tile[N][N]` or `N * N`.
  bool as_side = false;
};

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }

/// A name right after a type is being declared.
bool may_be_type(const CppToken& token) {
  return token.kind == CppToken::Kind::name && !is_any_of(token.text, {"return", "case", "else", "do", "unroll"});
}

void note_brackets(std::span<const CppToken> tokens, std::size_t at, ConstantUses& uses) {
  std::size_t open = at;
  while (open > 0 && !is_any_of(tokens[open].text, {"[", "]", ";", "{", "}"})) --open;
  if (tokens[open].text != "[") return;
  uses.as_size = true;
  std::size_t array = open;
  while (array > 0 && text_at(tokens, array - 1) == "]") {
    for (--array; array > 0 && tokens[array].text != "[";) --array;
  }
  if (array < 2 || !may_be_type(tokens[array - 2])) return;
  uses.as_array_length = true;
  uses.as_side |= array != open || text_at(tokens, closing_bracket(tokens, open).value_or(open) + 1) == "[";
}

ConstantUses constant_uses(std::string_view name, std::span<const CppToken> tokens) {
  ConstantUses uses;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i].text.starts_with(std::string(name) + '.')) uses.are_all_reads = false;
    if (tokens[i].text != name) continue;
    const std::string_view before = tokens[i - 1].text;
    const std::string_view after = text_at(tokens, i + 1);
    const bool starts_macro = i > 1 && tokens[i - 2].text == "define";
    const bool is_a_type =
        i + 1 < tokens.size() && tokens[i + 1].kind == CppToken::Kind::name && tokens[i + 1].line == tokens[i].line;
    const bool is_changed = is_any_of(after, {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "++", "--"});
    if ((may_be_type(tokens[i - 1]) && !starts_macro) || is_a_type || is_changed ||
        is_any_of(after, {"(", "[", "->", "::"}) || is_any_of(before, {"++", "--", "->", "::"}))
      uses.are_all_reads = false;
    uses.as_size |= is_any_of(before, {"<", "<=", ">=", "%"}) || text_at(tokens, i - 2).starts_with("blockIdx.") ||
                    text_at(tokens, i + 2).starts_with("blockIdx.");
    uses.as_side |= (before == "*" && !text_at(tokens, i - 2).starts_with("blockIdx.") &&
                     (after == "+" || text_at(tokens, i - 2) == name));
    note_brackets(tokens, i, uses);
  }
  return uses;
}

/// Says whether one letter is missing, added, replaced or swapped. `TILE_X` and `TILE_Y` differ on purpose.
bool differ_by_a_slip(std::string_view a, std::string_view b) {
  constexpr std::size_t shortest_name = 5;
  if (a == b || std::max(a.size(), b.size()) < shortest_name) return false;
  const std::size_t start = std::ranges::mismatch(a, b).in1 - a.begin();
  const bool starts_word = start == 0 || a[start - 1] == '_';
  a.remove_prefix(start);
  b.remove_prefix(start);
  if (a.size() < b.size()) std::swap(a, b);
  if (a.size() == b.size() && a.size() > 1 && a[0] == b[1] && a[1] == b[0]) return a.substr(2) == b.substr(2);
  const bool is_label = a.size() == 1 ? starts_word || std::string_view("XYZxyz0123456789").find(a[0]) != a.npos
                                      : starts_word && a[1] == '_';
  return !is_label && (a.substr(1) == b || (!b.empty() && a.substr(1) == b.substr(1)));
}

/// `N` is a slip if its function has an `n` that it never uses.
bool is_slip(std::string_view name, const Syntax& syntax, std::span<const CppToken> tokens) {
  if (std::ranges::any_of(tokens, [&](const CppToken& each) { return differ_by_a_slip(name, each.text); })) return true;
  return std::ranges::any_of(syntax.outline.declarations, [&](const Declaration& each) {
    return syntax.has_token(each.range, name) &&
           std::ranges::count_if(syntax.tokens_in(each.range), [&](const TextRange& token) {
             const std::string_view other = token.in(syntax.text);
             return other != name && lower_case(other) == lower_case(name);
           }) == 1;
  });
}

bool has_part(std::string_view name, std::initializer_list<std::string_view> parts) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(parts, [&](std::string_view part) { return lower.find(part) != std::string::npos; });
}

bool names_radius(std::string_view name) { return has_part(name, {"radius", "halo"}) || lower_case(name) == "rad"; }
bool names_mask(std::string_view name) {
  return has_part(name, {"mask", "filter", "kernel", "stencil"}) && has_part(name, {"width", "size", "dim", "len"});
}

constexpr Count usual_radius = 2;

/// Returns how far an input tile reaches past its output tile. A stencil that names no radius reaches one element.
Count halo_in(std::span<const CppToken> tokens) {
  const auto found = std::ranges::find_if(
      tokens, [](const CppToken& each) { return names_radius(each.text) || names_mask(each.text); });
  if (found == tokens.end()) return 1;
  const std::size_t at = found - tokens.begin();
  const std::string_view number = text_at(tokens, text_at(tokens, at + 1) == "=" ? at + 2 : at + 1);
  Count value = 0;
  if (std::from_chars(number.data(), number.data() + number.size(), value).ec != std::errc()) return usual_radius;
  return names_radius(found->text) ? value : value / 2;
}

/// Returns how many axes the threads have.
int thread_rank(std::span<const CppToken> tokens) {
  const auto uses = [&](std::string_view part) { return std::ranges::count(tokens, part, &CppToken::text) > 0; };
  return uses("threadIdx.z") ? 3 : uses("threadIdx.y") || uses("blockIdx.y") ? 2 : 1;
}

std::optional<Count> value_by_role(std::string_view name, const ConstantUses& uses, std::span<const CppToken> tokens) {
  const std::string lower = lower_case(name);
  const int rank = std::max(thread_rank(tokens), uses.as_side ? 2 : 1);
  const auto by_rank = [](int axes_used, Count one, Count two, Count three) {
    return axes_used == 1 ? one : axes_used == 2 ? two : three;
  };
  // These names stand for fractions, or for the limits of a type.
  if (is_any_of(lower, {"pi", "inf", "nan", "dt"}) || lower.ends_with("_pi") ||
      has_part(name, {"eps", "toler", "thresh", "infinity", "flt_", "dbl_", "int_m", "full_mask"}))
    return std::nullopt;
  if (names_radius(name)) return usual_radius;
  if (names_mask(name)) return 2 * usual_radius + 1;
  if (has_part(name, {"blur", "pad"})) return 1;
  if (has_part(name, {"channel"})) return 3;
  if (has_part(name, {"coars", "factor", "per_thread", "perthread", "unroll", "iter", "steps", "blocks"})) return 4;
  if (has_part(name, {"warps"})) return 8;
  if (has_part(name, {"warp", "banks"})) return 32;
  if (has_part(name, {"bins", "buckets"})) return 256;
  if (has_part(name, {"threads"}) && !lower.ends_with('x') && !lower.ends_with('y')) return 256;
  if (has_part(name, {"tile", "block", "blk", "bdim", "thread", "section", "shared", "shmem", "smem"}) ||
      is_any_of(lower, {"bs", "ts", "tpb", "bm", "bn", "bk"})) {
    const bool is_square = uses.as_side && (uses.as_array_length || has_part(name, {"tile"}));
    const Count side = by_rank(std::max(thread_rank(tokens), is_square ? 2 : 1), 256, 16, 8);
    const bool is_output = lower.starts_with("o_") || lower.starts_with("out");
    return is_output ? std::max<Count>(side - 2 * halo_in(tokens), 1) : side;
  }
  if (!uses.as_size && !uses.as_side && !has_part(name, {"size", "len", "width", "height", "rows", "cols"}))
    return std::nullopt;
  // Sides that could differ do differ, so that a wrong stride shows.
  if (is_any_of(lower, {"m", "h", "ny"}) || has_part(name, {"height", "rows"})) return by_rank(rank, 768, 48, 24);
  if (is_any_of(lower, {"k", "nz"}) || has_part(name, {"depth"})) return by_rank(rank, 32, 32, 16);
  const bool is_one_block =
      std::ranges::none_of(tokens, [](const CppToken& each) { return each.text.starts_with("blockIdx"); });
  return is_one_block || uses.as_array_length ? by_rank(rank, 256, 16, 8) : by_rank(rank, 1024, 64, 32);
}

}  // namespace

std::optional<Count> value_for_missing(std::string_view name, const Syntax& syntax) {
  const std::vector<CppToken> tokens = cpp_tokens_without_comments(syntax.text);
  const ConstantUses uses = constant_uses(name, tokens);
  const bool is_named_so =
      std::ranges::none_of(name, is_small_letter) || (is_capital(name.front()) && name.find('_') != name.npos);
  if (!uses.are_all_reads || !(is_named_so || uses.as_array_length) || is_slip(name, syntax, tokens))
    return std::nullopt;
  return value_by_role(name, uses, tokens);
}

}  // namespace gridscope
