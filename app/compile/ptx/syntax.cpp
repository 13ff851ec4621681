#include "app/compile/ptx/syntax.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/compile/ptx/tokens.hpp"

namespace gridscope::ptx {
namespace {

/// This limit keeps every sum and product of sizes from overflowing.
constexpr std::uint64_t largest_size = std::uint64_t{1} << 48;

bool is_space(std::string_view word) {
  return word == ".reg" || word == ".param" || word == ".local" || word == ".shared" || word == ".const" ||
         word == ".global";
}

/// Of two types, the second is that of the sources, but for the two that `slct` chooses from.
bool takes_single(std::string_view mnemonic, std::size_t position) {
  const std::size_t single = mnemonic.find(".f32");
  const std::size_t wide = mnemonic.find(".f64");
  if (single == std::string_view::npos || wide == std::string_view::npos) return single != std::string_view::npos;
  return (single > wide) != (mnemonic.starts_with("slct") && position < 3);
}

void find_pointed_to(Module& module) {
  std::set<std::string_view> functions;
  for (const Function& function : module.functions) {
    if (!function.is_kernel) functions.insert(function.name);
  }
  const auto note = [&](const Operand& operand) {
    if (functions.contains(operand.name)) module.pointed_to.insert(operand.name);
  };
  for (const Declaration& variable : module.variables) std::ranges::for_each(variable.initial, note);
  for (const Function& function : module.functions) {
    for (const Statement& statement : function.body) {
      const auto* move = std::get_if<Instruction>(&statement);
      if (move != nullptr && move->opcode() == "mov") std::ranges::for_each(move->operands, note);
    }
  }
}

class Reader {
 public:
  Reader(std::string_view text, std::string_view user_file) : tokens_(tokens_of(text)) {
    // The table of files comes after the code that refers to it.
    const std::string ending = user_file.empty() ? fmt::format("/{}", source_file_name) : std::string(user_file);
    for (std::size_t i = 0; i + 2 < tokens_.size(); ++i) {
      if (tokens_[i].text != ".file") continue;
      const std::string& path = files_[tokens_[i + 1].text] = unquoted(tokens_[i + 2].text);
      if (path.ends_with(ending)) user_files_.insert(tokens_[i + 1].text);
    }
  }

  Module module() {
    Module module;
    while (at_ < tokens_.size()) {
      const std::string_view word = peek();
      if (word == ".version" || word == ".target" || word == ".address_size" || word == ".file") {
        skip_line();
      } else if (word == ".visible" || word == ".extern" || word == ".weak" || word == ".common") {
        next();
      } else if (word == ".entry" || word == ".func") {
        function(module);
      } else if (take(".section")) {
        section(module.sections[std::string(next())]);
      } else if (is_space(word)) {
        std::ranges::move(declarations(), std::back_inserter(module.variables));
      } else {
        fail("a declaration");
      }
    }
    find_pointed_to(module);
    return module;
  }

 private:
  [[noreturn]] void fail(std::string_view expected) const {
    if (at_ >= tokens_.size()) throw Error("The PTX ends where gridscope expects {}.", expected);
    throw Error("Line {} of the PTX has '{}' where gridscope expects {}.", tokens_[at_].line, peek(), expected);
  }

  std::string_view peek(std::size_t ahead = 0) const {
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead].text : "";
  }
  std::string_view next() {
    if (at_ >= tokens_.size()) fail("more");
    return tokens_[at_++].text;
  }
  bool take(std::string_view text) {
    if (peek() != text) return false;
    ++at_;
    return true;
  }
  void expect(std::string_view text) {
    if (!take(text)) fail(fmt::format("'{}'", text));
  }
  void skip_line() {
    const int line = tokens_[at_].line;
    while (at_ < tokens_.size() && tokens_[at_].line == line) ++at_;
  }
  std::uint64_t number(std::size_t length) {
    const std::optional<std::uint64_t> bits = constant_bits(std::span(tokens_).subspan(at_, length), reals_are_single_);
    if (!bits) fail("a number");
    at_ += length;
    return *bits;
  }

  std::uint64_t constant() { return number(constant_length(std::span(tokens_).subspan(at_))); }

  Count size() {
    const std::uint64_t value = number(peek().empty() ? 0 : 1);
    if (value > largest_size) fail("a smaller size");
    return static_cast<Count>(value);
  }

  std::string name() {
    if (!is_word(peek())) fail("a name");
    return std::string(next());
  }

  Operand simple_operand() {
    if (starts_constant(peek())) return {.kind = Operand::Kind::number, .value = constant()};
    Operand operand{.negated = take("!")};
    operand.name = name();
    if (operand.name == "generic" && take("(")) {
      operand.name = name();
      expect(")");
    }
    if (take("+") || peek() == "-") operand.value = constant();
    return operand;
  }

  /// `0xFF00(name)` is one byte of an address, in a packed struct.
  Operand item() {
    Operand first = simple_operand();
    if (first.kind != Operand::Kind::number || first.value == 0 || !take("(")) return first;
    Operand masked = simple_operand();
    masked.mask = first.value;
    expect(")");
    return masked;
  }

  Operand list(std::string_view closer) {
    Operand operand{.kind = Operand::Kind::list};
    while (!take(closer)) {
      if (!operand.items.empty()) expect(",");
      operand.items.push_back(item());
    }
    return operand;
  }

  Operand operand(bool of_call) {
    if (take("{")) return list("}");
    if (of_call && take("(")) return list(")");
    const bool bracketed = take("[");
    Operand first = simple_operand();
    if (take("|")) return {.kind = Operand::Kind::list, .items = {first, simple_operand()}};
    if (bracketed) {
      // A texture's coordinates may follow. Its instruction is refused, with its line, if the kernel reaches it.
      if (peek() == ",") {
        while (peek() != ";" && peek() != "]") next();
      }
      expect("]");
      first.kind = Operand::Kind::address;
    }
    return first;
  }

  /// Reads the space and the type that a declaration starts with.
  Declaration declaration_head() {
    if (!is_space(peek())) fail("a state space");
    Declaration head{.space = std::string(next().substr(1))};
    while (peek().starts_with('.')) {
      if (take(".align")) {
        head.alignment = std::max<Count>(size(), 1);
      } else if (const std::optional<NumberType> type =
                     number_type_named(peek() == ".f16x2" ? "b32" : peek().substr(1))) {
        head.type = *type;
        next();
      } else if (take(".attribute")) {
        for (const char* word : {"(", ".managed", ")"}) expect(word);
      } else if (!take(".ptr") && !take(".global")) {
        fail("a type that it knows");
      }
    }
    if (head.type.bits == 0) fail("a type");
    head.alignment = std::max<Count>(head.alignment, head.type.bytes());
    return head;
  }

  Declaration declarator(Declaration declaration) {
    declaration.name = name();
    if (take("<")) {
      declaration.numbered = size();
      expect(">");
    }
    if (take("[")) {
      declaration.is_array = true;
      declaration.length = peek() == "]" ? 0 : size();
      expect("]");
    }
    reals_are_single_ = declaration.type.bits == 32;
    if (take("=")) declaration.initial = take("{") ? list("}").items : std::vector{simple_operand()};
    return declaration;
  }

  std::vector<Declaration> declarations() {
    const Declaration head = declaration_head();
    std::vector<Declaration> all = {declarator(head)};
    while (take(",")) all.push_back(declarator(head));
    expect(";");
    return all;
  }

  std::vector<Declaration> parameter_list() {
    std::vector<Declaration> all;
    if (!take("(")) return all;
    while (!take(")")) {
      if (!all.empty()) expect(",");
      all.push_back(declarator(declaration_head()));
    }
    return all;
  }

  void function(Module& module) {
    Function function{.is_kernel = next() == ".entry"};
    function.results = parameter_list();
    function.name = name();
    function.parameters = parameter_list();
    while (peek() != "{" && peek() != ";") {
      if (next() == ".maxntid") function.most_threads = size();
    }
    if (next() == ";") return;
    source_line_ = 0;
    for (std::vector<std::size_t> open_scopes; !open_scopes.empty() || !take("}");) {
      if (take("{")) {
        open_scopes.push_back(function.body.size());
        function.body.emplace_back(ScopeStart{});
      } else if (take("}")) {
        open_scopes.pop_back();
        function.body.emplace_back(ScopeEnd{});
      } else if (peek(1) == ":") {
        if (!open_scopes.empty()) std::get<ScopeStart>(function.body[open_scopes.back()]).labels.emplace_back(peek());
        function.body.emplace_back(Label{name()});
        expect(":");
      } else {
        if (function.file.empty() && peek() == ".loc") function.file = files_[peek(1)];
        statement(function.body);
      }
    }
    module.functions.push_back(std::move(function));
  }

  void statement(std::vector<Statement>& body) {
    if (peek() == ".loc") {
      location();
    } else if (take(".pragma") || take(".callprototype")) {
      while (next() != ";") {
      }
    } else if (!take(";")) {
      declarations_or_instruction(body);
    }
  }

  /// Inline PTX can hold anything. What cannot be read becomes an instruction of no known name, which is refused with
  /// its line if the kernel reaches it.
  void declarations_or_instruction(std::vector<Statement>& body) {
    const std::size_t start = at_;
    try {
      if (!is_space(peek())) return void(body.emplace_back(instruction()));
      std::ranges::move(declarations(), std::back_inserter(body));
    } catch (const Error&) {
      for (at_ = start; next() != ";";) {
      }
      const std::string_view text = text_of(std::span(tokens_).subspan(start, at_ - 1 - start));
      body.emplace_back(Instruction{.mnemonic = fmt::format("'{:.80}'", on_one_line(text)), .line = source_line_});
    }
  }

  /// Line 0 is the compiler's "no particular line", and leaves the last one in force.
  void location() {
    expect(".loc");
    const bool in_user_file = user_files_.contains(next());
    const auto line = static_cast<int>(size());
    if (line != 0) source_line_ = in_user_file ? line : 0;
    --at_;
    skip_line();
  }

  Instruction instruction() {
    Instruction instruction{.line = source_line_};
    if (take("@")) instruction.guard = simple_operand();
    instruction.mnemonic = name();
    while (peek().starts_with('.') && !starts_constant(peek())) instruction.mnemonic += next();
    while (!take(";")) {
      if (!instruction.operands.empty()) expect(",");
      reals_are_single_ = takes_single(instruction.mnemonic, instruction.operands.size());
      instruction.operands.push_back(operand(instruction.opcode() == "call"));
    }
    return instruction;
  }

  void section(std::vector<Datum>& data) {
    expect("{");
    for (int bytes = 1; !take("}");) {
      if (const std::optional<NumberType> type = peek().empty() ? std::nullopt : number_type_named(peek().substr(1))) {
        bytes = type->bytes();
        next();
      } else if (peek(1) == ":") {
        at_ += 2;
      } else if (!take(",")) {
        data.push_back({bytes, simple_operand()});
      }
    }
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::map<std::string_view, std::string> files_;
  std::set<std::string_view> user_files_;
  int source_line_ = 0;
  bool reals_are_single_ = false;
};

}  // namespace

std::uint64_t Operand::bits_at(std::uint64_t address) const {
  return ((address + value) & mask) >> std::countr_zero(mask);
}

Module read_module(std::string_view text, std::string_view user_file) { return Reader(text, user_file).module(); }

}  // namespace gridscope::ptx
