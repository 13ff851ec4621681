#pragma once

#include <string>
#include <vector>

#include "app/source/syntax.hpp"

namespace gridscope::parser {

/// Sets the syntax's lines, tokens and directives from its text, with Clang's lexer.
void lex(Syntax& syntax);

/// Returns the text for Clang to parse, with every offset unchanged. `<< <` and `>> >` are closed up, as nvcc reads
/// them. A long run of open `<` is blanked, as Clang would try each way to read it.
std::string text_for_clang(const Syntax& syntax);

}  // namespace gridscope::parser
