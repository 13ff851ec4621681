#pragma once

// Cuts a source into its declarations by their brackets and a few keywords, which works on broken code too.

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/compile/directives.hpp"

namespace gridscope {

using Names = std::set<std::string_view>;

struct Declaration {
  enum class Kind : std::uint8_t {
    kernel,
    /// Any other function or variable that is marked for the GPU.
    device,
    /// A type, an alias or a constant: either side may use it.
    neutral,
    constexpr_function,
    host_function,
    host_variable,
    using_namespace,
    /// What opens or closes a namespace, and labels such as `public:`.
    frame,
  };
  Kind kind;
  Tokens tokens;
  /// What it declares. For a function, its one name.
  std::vector<std::string_view> names;
  /// The namespaces around it: `a::b::`.
  std::string scope;
  Tokens template_parameters;
  Tokens parameters;
  /// Between the braces of a class.
  Tokens members;
};

class DeclarationReader {
 public:
  explicit DeclarationReader(const Macros& macros);

  /// The declarations of a file or a class, which together hold all of its tokens in order.
  std::vector<Declaration> read(Tokens code) const;

 private:
  struct Head;
  Head head_of(Tokens tokens) const;
  std::size_t declaration_length(Tokens rest) const;
  std::size_t macro_statement_length(Tokens rest) const;
  Declaration classified(Tokens tokens) const;

  const Macros& macros_;
  /// The keywords, and the macros that lead to them.
  Names kernel_words_;
  Names device_words_;
};

}  // namespace gridscope
