#pragma once

#include <clang/AST/ASTContext.h>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/source/outline.hpp"

namespace gridscope::parser {

/// A token as the preprocessor hands it on. One that comes from a macro has the range of that macro's use.
struct ExpandedToken {
  TextRange range;
  /// An identifier, a keyword or a punctuator. It is empty for a literal.
  std::string_view word;
  bool is_identifier = false;
};
using ExpandedTokens = std::span<const ExpandedToken>;

/// assets/include/parser_prelude.cuh makes CUDA's keywords expand to these.
inline constexpr std::string_view kernel_mark = "__gridscope_kernel";
inline constexpr std::string_view device_mark = "__gridscope_device";
inline constexpr std::string_view shared_mark = "__gridscope_shared";
inline constexpr std::string_view host_mark = "__gridscope_host";
/// This word stands for a comment that never ends.
inline constexpr std::string_view unclosed_comment = "/*";

bool has_word(ExpandedTokens tokens, std::string_view word);

/// One run of Clang over the source. Clang reads no header, so it has to recover from errors in most host code.
struct TranslationUnit {
  clang::ASTContext* ast = nullptr;
  std::string_view text;
  /// Clang drops code that it cannot read from the tree, but that code is still here.
  std::vector<ExpandedToken> tokens;
  std::vector<TextRange> skipped;
  NameSet macros;

  /// The prelude is not in the source.
  bool is_in_source(clang::SourceLocation location) const;
  /// Widens the range to whole uses of macros.
  TextRange expansion_of(clang::SourceRange range) const;
  /// Returns nothing for a range that starts or ends in the middle of a macro.
  std::optional<TextRange> as_written(clang::SourceRange range) const;
  ExpandedTokens tokens_in(TextRange range) const;
};

/// Parses the prelude and the text, and calls `use` while the result lasts. No file is read.
void parse(const std::string& text, const std::string& prelude, const std::function<void(const TranslationUnit&)>& use);

}  // namespace gridscope::parser
