#pragma once

// A source file as Clang parsed it. This is plain data, so code that reads it does not link the parser.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/source/outline.hpp"
#include "app/source/text_range.hpp"

namespace gridscope {

/// A node of the syntax tree. Its children are in source order, with macros expanded.
struct Node {
  enum class Kind : std::uint8_t {
    function,
    block,
    branch,
    loop,
    switch_statement,
    /// Any other statement. Its range has the semicolon.
    statement,
    /// A statement that Clang could not read, as with a type from a header. It has no children.
    unparsed,
    /// Its child is the initialiser, if it has one.
    variable,
    name,
    member,
    subscript,
    /// The first child is the function, and the others are the arguments.
    call,
    unary,
    binary,
    size_of,
    other,
  };
  enum class Role : std::uint8_t { none, condition, increment, body, value_after_equals };
  static constexpr int unknown_type = -1;

  Kind kind = Kind::other;
  Role role = Role::none;
  /// A node from the middle of a macro is not written in the file. Its range is then the whole use of that macro.
  bool is_written = true;
  TextRange range;
  /// The range of an operator, of a variable's name, or of a head such as `if (...)`. It is empty inside a macro.
  TextRange head;
  /// An identifier, an operator, or `return`.
  std::string name;
  /// The alignment of a vector type, 0 for any other type, or `unknown_type` in a template or in broken code.
  int vector_bytes = 0;
  /// The parent is this many nodes earlier. The distance is 0 for a node with no parent.
  std::uint32_t parent_distance = 0;
  /// The number of nodes in its subtree, which starts with the node itself.
  std::uint32_t size = 1;

  bool is(Kind wanted, std::string_view wanted_name) const { return kind == wanted && name == wanted_name; }
  bool is_assignment() const;
  bool is_statement() const { return kind >= Kind::branch && kind <= Kind::unparsed; }

  /// These functions work only on a node that is still in its `Syntax`.
  std::span<const Node> subtree() const { return {this, size}; }
  const Node* parent() const { return parent_distance == 0 ? nullptr : this - parent_distance; }
  std::vector<const Node*> children() const;
  /// Returns null if no child has that role.
  const Node* child(Role wanted) const;
  /// A member, a subscript, a call or an operator always has a first child.
  const Node& first_child() const { return subtree()[1]; }
  /// Returns the nearest node of that kind around this one, or null.
  const Node* enclosing(Kind wanted) const;
  /// `blockIdx.x` for a name and its members. The path is empty for any other expression.
  std::string path() const;
};

struct Syntax {
  std::string text;
  std::vector<Offset> line_starts = {0};
  /// The tokens as they are written, without comments.
  std::vector<TextRange> tokens;
  /// Each node is followed by its descendants. The roots are functions and global variables.
  std::vector<Node> nodes;
  Outline outline;
  /// These are the positions of the nodes, in the order of where they start.
  std::vector<std::uint32_t> by_start;

  TextRange whole() const { return {0, static_cast<Offset>(text.size())}; }
  int line_of(Offset offset) const;
  Lines lines_in(TextRange range) const;
  /// The range is empty for lines that the text does not have.
  TextRange range_of(Lines lines) const;
  std::span<const TextRange> tokens_in(TextRange range) const;
  bool has_token(TextRange range, std::string_view word) const;
  /// Returns the range on one line, with no comments, and one space for each gap.
  std::string quoted(TextRange range) const;
  /// Returns the nodes that start on these lines.
  std::vector<const Node*> nodes_on(Lines lines) const;
  /// Returns null if no variable of that name is declared on that line.
  const Node* variable(std::string_view name, int line) const;
};

/// Two spellings of one name or expression are equal without their spaces.
std::string without_spaces(std::string_view name);

/// Returns a kernel's name without its template arguments and parameters.
inline std::string_view bare_name(std::string_view name) { return name.substr(0, name.find_first_of("<(")); }

/// The parser is a program of its own, and hands its result over in this form.
std::string serialised(const Syntax& syntax);
Syntax deserialised_syntax(const std::string& bytes);

}  // namespace gridscope
