#include "app/compile/ptx/lower.hpp"

#include <fmt/format.h>

#include <charconv>
#include <numeric>
#include <span>
#include <utility>

#include "app/base/words.hpp"
#include "app/compile/ptx/calls.hpp"
#include "app/compile/ptx/data_flow.hpp"
#include "app/compile/ptx/editor.hpp"
#include "app/compile/ptx/endless_loops.hpp"
#include "app/compile/ptx/expand.hpp"
#include "app/compile/ptx/flops.hpp"
#include "app/compile/ptx/fusing.hpp"
#include "app/compile/ptx/halves.hpp"
#include "app/compile/ptx/heap_calls.hpp"
#include "app/compile/ptx/loops.hpp"
#include "app/compile/ptx/marking.hpp"
#include "app/compile/ptx/recursion.hpp"
#include "app/compile/ptx/storage.hpp"
#include "app/platform/demangle.hpp"
#include "app/program/opcodes.hpp"

namespace gridscope {
namespace {

using OperandKind = ptx::Operand::Kind;

/// Inlining can double the code at each level of calls.
constexpr std::size_t most_instructions = 1'000'000;
/// The CPU engine needs 8 KiB for each register of the largest block.
constexpr std::size_t most_registers = 100'000;

/// An access needs none of these modifiers: its address tells the space, a vector is taken apart, and cache hints
/// change no result.
constexpr auto idle_modifiers = std::to_array<std::string_view>(
    {"param", "global", "shared", "local", "const", "v2", "v4", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"});

/// An activation is one inlined copy of a function.
struct Activation {
  struct Scope {
    std::map<std::string, Place> places;
    /// `%r<24>` declares many registers, and each gets its number when it is first used.
    std::map<std::string, const ptx::Declaration*> numbered;
    /// Labels are numbered through the whole kernel. The empty name is the function's end.
    std::map<std::string, std::uint32_t> labels;
  };
  const ptx::Function& function;
  const Activation* caller;
  int call_line;
  /// The copy comes from this call in the user's source.
  const ptx::Instruction* call = nullptr;
  std::vector<Scope> scopes = {{}};
  /// Only a recursive function has this register, which says where it returns to.
  std::optional<Operand> way_back;
};

/// A binding pairs a function's parameter or result with the place that a call gives for it.
struct ParameterBinding {
  const ptx::Declaration& formal;
  Place actual;
  bool is_result;
};

enum class Passing : std::uint8_t { arguments, result };

class Lowering {
 public:
  explicit Lowering(const ptx::Module& module) : module_(module), storage_(module, code_) {}

  Code run(const ptx::Function& kernel) && {
    kernel_ = &kernel;
    code_.most_threads = kernel.most_threads;
    Activation activation{kernel, nullptr, 0};
    for (const ptx::Declaration& parameter : kernel.parameters) {
      activation.scopes[0].places.emplace(parameter.name, storage_.new_argument(parameter));
    }
    inline_body(activation);
    code_.instructions.push_back({.role = Role::exit, .opcode = "exit"});
    for (Instruction& instruction : code_.instructions) {
      if (instruction.role != Role::branch) continue;
      const std::optional<std::uint32_t> position = label_positions_[instruction.target];
      if (!position) throw_unsupported("a label that is not there", instruction.line);
      instruction.target = *position;
    }
    storage_.finish();
    widen_halves(code_);
    expand(code_);
    fuse_multiply_adds(code_);
    require_room();
    hide_print_arguments(code_.instructions);
    classify_loops(code_);
    if (!stack_pointer_) trap_endless_loops(code_);
    expand_heap_calls(code_);
    if (stack_pointer_) add_stack(code_, *stack_pointer_);
    add_unset_variables(code_);
    code_.is_steered_by_data = is_steered_by_data(code_);
    return std::move(code_);
  }

 private:
  void require_room() const {
    if (code_.instructions.size() > most_instructions) {
      throw_unsupported(fmt::format("over {} instructions", grouped(most_instructions)), 0);
    }
    if (code_.register_bits.size() > most_registers) {
      throw_unsupported(fmt::format("over {} registers with all its calls inlined", grouped(most_registers)), 0);
    }
  }

  void inline_body(Activation& activation) {
    code_.may_read_unset = code_.may_read_unset || activation.function.has_local_variables;
    for (const ptx::Statement& statement : activation.function.body) {
      if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) {
        line_ = instruction->line != 0 ? instruction->line : activation.call_line;
        origin_ = {instruction->line != 0 ? instruction : activation.call, instruction};
        add(activation, *instruction);
      } else if (const auto* declaration = std::get_if<ptx::Declaration>(&statement)) {
        declare(activation, *declaration);
      } else if (const auto* label = std::get_if<ptx::Label>(&statement)) {
        place_label(activation, label->name);
      } else if (const auto* start = std::get_if<ptx::ScopeStart>(&statement)) {
        Activation::Scope& scope = activation.scopes.emplace_back();
        for (const std::string& name : start->labels) label_number(scope, name);
      } else {
        activation.scopes.pop_back();
      }
    }
    place_label(activation, "");
  }

  void declare(Activation& activation, const ptx::Declaration& declaration) {
    Activation::Scope& scope = activation.scopes.back();
    if (declaration.numbered > 0) {
      scope.numbered[declaration.name] = &declaration;
    } else if (activation.way_back && declaration.is_array &&
               is_any_of(declaration.space, {"local", "param", "array"})) {
      scope.places.insert_or_assign(declaration.name,
                                    Place{Place::Kind::pointer, sum(stack_pointer(), stack_used_).value});
      stack_used_ += ceil_div(declaration.bytes(), 16) * 16;
    } else {
      scope.places.insert_or_assign(declaration.name, storage_.new_variable(declaration, line_));
    }
  }

  Operand new_register(int bits) { return {Operand::Kind::reg, storage_.new_register(bits).value}; }

  Operand stack_pointer() {
    if (!stack_pointer_) stack_pointer_ = new_register(64);
    return *stack_pointer_;
  }

  Operand sum(const Operand& address, std::uint64_t offset) {
    const Operand result = new_register(64);
    code_.instructions.push_back({.opcode = "add",
                                  .type = {NumberType::Kind::unsigned_integer, 64},
                                  .operands = {result, address, constant(offset)},
                                  .line = line_});
    return result;
  }

  std::uint32_t label_number(Activation::Scope& scope, const std::string& name) {
    const auto [entry, added] = scope.labels.emplace(name, label_positions_.size());
    if (added) label_positions_.emplace_back();
    return entry->second;
  }

  std::uint32_t label_number(Activation& activation, const std::string& name) {
    std::size_t depth = activation.scopes.size() - 1;
    while (depth > 0 && !activation.scopes[depth].labels.contains(name)) --depth;
    return label_number(activation.scopes[depth], name);
  }

  void place_label(Activation& activation, const std::string& name) {
    const std::uint32_t number = label_number(activation, name);
    if (label_positions_[number]) throw_unsupported("two labels called " + name, line_);
    label_positions_[number] = code_.instructions.size();
  }

  Place place_of(Activation& activation, const std::string& name) {
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    Count number = 0;
    std::from_chars(&name[stem.size()], &name[name.size()], number);
    for (std::size_t depth = activation.scopes.size(); depth-- > 0;) {
      Activation::Scope& scope = activation.scopes[depth];
      if (const auto known = scope.places.find(name); known != scope.places.end()) return known->second;
      if (const auto family = scope.numbered.find(stem);
          family != scope.numbered.end() && number < family->second->numbered) {
        return scope.places.emplace(name, storage_.new_register(family->second->type.bits)).first->second;
      }
    }
    if (const std::optional<Place> place = storage_.module_variable(name, line_)) return *place;
    throw_unsupported(name, line_);
  }

  /// Arguments have no address here, so one whose address is taken is copied to local memory.
  Place copy_of_argument(const std::string& name, Count start) {
    ptx::Declaration copy = *std::ranges::find(kernel_->parameters, name, &ptx::Declaration::name);
    copy.space = "local";
    const Place place = storage_.new_variable(copy, line_);
    const NumberType type{NumberType::Kind::untyped,
                          static_cast<int>(std::gcd(copy.bytes(), std::gcd(copy.alignment, 8))) * 8};
    const Operand word = new_register(type.bits);
    for (Count offset = 0; offset < copy.bytes(); offset += type.bytes()) {
      add_argument({.opcode = "ld", .type = type, .offset = offset, .line = line_}, start, word);
      add_memory_access({.role = Role::access,
                         .opcode = "st",
                         .type = type,
                         .operands = {{}, {Operand::Kind::constant, place.value}, word},
                         .offset = offset,
                         .line = line_,
                         .hidden = true});
    }
    return place;
  }

  /// For `[name+offset]`, returns the value of the name alone.
  Operand operand_of(Activation& activation, const ptx::Operand& syntax) {
    if (syntax.kind == OperandKind::list) throw_unsupported("an operand of several registers", line_);
    if (syntax.kind == OperandKind::number) return {Operand::Kind::constant, syntax.value};
    if (syntax.name.empty()) return {Operand::Kind::constant, 0};
    if (syntax.name == "_") return {};

    const auto require_no_offset = [&] {
      if (syntax.kind == OperandKind::name && syntax.value != 0) throw_unsupported("a sum as an operand", line_);
    };
    if (const auto* special = std::ranges::find(special_registers, syntax.name); special != special_registers.end()) {
      require_no_offset();
      return {Operand::Kind::special, static_cast<std::uint64_t>(special - special_registers.begin())};
    }
    // The driver tells cooperative groups where their counter is, in these two halves.
    if (syntax.name == "%envreg1") return constant(storage_.grid_workspace() >> 32);
    if (syntax.name == "%envreg2") return constant(static_cast<std::uint32_t>(storage_.grid_workspace()));
    Place place = place_of(activation, syntax.name);
    if (place.kind == Place::Kind::pointer)
      return sum({Operand::Kind::reg, place.value}, syntax.kind == OperandKind::name ? syntax.value : 0);
    if (place.kind == Place::Kind::argument) place = copy_of_argument(syntax.name, static_cast<Count>(place.value));
    if (place.kind == Place::Kind::reg) {
      require_no_offset();
      return {Operand::Kind::reg, place.value, syntax.negated};
    }
    return {Operand::Kind::constant, place.value + (syntax.kind == OperandKind::name ? syntax.value : 0)};
  }

  void add(Activation& activation, const ptx::Instruction& syntax) {
    require_room();
    if (syntax.opcode() == "call") return add_call(activation, syntax);
    const bool returns = syntax.opcode() == "ret";
    Instruction instruction = returns ? instruction_named("bra", 1, line_)
                                      : instruction_named(syntax.mnemonic, syntax.operands.size(), line_);
    instruction.in_library = syntax.line == 0;
    instruction.flops = flops_of(syntax, activation.function);
    if (!syntax.guard.name.empty()) instruction.guard = operand_of(activation, syntax.guard);
    std::span<const ptx::Operand> operands = syntax.operands;
    switch (instruction.role) {
      case Role::access: return add_access(activation, instruction, operands);
      case Role::compute: return add_compute(activation, std::move(instruction), operands);
      case Role::collective: return add_collective(activation, std::move(instruction), operands);
      case Role::hint: return;
      case Role::active_mask: break;
      case Role::barrier:
        // All barriers are one here, whatever their number.
        if (operands.size() > 1)
          instruction.operands = {operand_of(activation, operands[0]), operand_of(activation, operands[2])};
        operands = {};
        break;
      case Role::branch:
        instruction.target = label_number(activation, returns ? "" : operands[0].name);
        operands = {};
        break;
      case Role::probe_variable:
      case Role::probe_real:
      case Role::probe_comparison:
      case Role::probe_condition:
        instruction.target = static_cast<std::uint32_t>(operands[0].value);
        operands = operands.subspan(1);
        break;
      default: operands = {};
    }
    for (const ptx::Operand& operand : operands) instruction.operands.push_back(operand_of(activation, operand));
    if (instruction.role == Role::probe_variable) {
      // The debug information may place a variable in a register that is narrower than its type.
      instruction.type.bits = std::min(instruction.type.bits, bits_of(instruction.operands[0], instruction.type));
    }
    code_.instructions.push_back(std::move(instruction));
  }

  void add_compute(Activation& activation, Instruction instruction, std::span<const ptx::Operand> operands) {
    if (instruction.opcode == "cvta") {
      // All spaces share one range of addresses here.
      instruction.opcode = "mov";
      instruction.modifiers.clear();
    }
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const int parts = static_cast<int>(operands[i].items.size());
      const bool packed =
          instruction.opcode == "mov" && (parts == 2 || parts == 4) && instruction.type.bytes() >= parts;
      if (packed) instruction.opcode = i == 0 ? "unpack" : "pack";
      const bool several = packed || (instruction.opcode == "setp" && i == 0 && parts == 2);
      for (const ptx::Operand& item : several ? std::span(operands[i].items) : operands.subspan(i, 1)) {
        instruction.operands.push_back(operand_of(activation, item));
      }
    }
    for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
      Operand& operand = instruction.operands[i];
      const bool is_predicate =
          instruction.type.kind == NumberType::Kind::predicate || (instruction.opcode == "selp" && i == 3);
      if (is_predicate && operand.kind == Operand::Kind::constant) operand.value = operand.value != 0 ? 1 : 0;
    }
    widen_shared_address(instruction);
    code_.instructions.push_back(std::move(instruction));
  }

  /// nvcc moves a shared variable's address into 32 bits, which ours do not fit in, and widens it straight away.
  void widen_shared_address(Instruction& instruction) {
    if (code_.instructions.empty() || instruction.mnemonic() != "cvt.u64.u32") return;
    Instruction& move = code_.instructions.back();
    if (move.mnemonic() != "mov.u32" || move.operands[0].value != instruction.operands[1].value ||
        move.operands[1].kind != Operand::Kind::constant ||
        record::region_of(move.operands[1].value) < record::first_symbol_region)
      return;
    instruction = {.opcode = "mov",
                   .type = instruction.type,
                   .operands = {instruction.operands[0], move.operands[1]},
                   .line = line_};
    move.operands[1].value = 0;
  }

  /// PTX has the results first and the mask last.
  void add_collective(Activation& activation, Instruction instruction, std::span<const ptx::Operand> operands) {
    instruction.target = collective_kinds_.emplace(instruction.mnemonic(), collective_kinds_.size()).first->second;
    instruction.operands = {{}, {}, operand_of(activation, operands.back())};
    if (operands.size() > 1) {
      const bool paired = operands[0].items.size() == 2;
      instruction.operands[0] = operand_of(activation, paired ? operands[0].items[0] : operands[0]);
      if (paired) instruction.operands[1] = operand_of(activation, operands[0].items[1]);
      for (const ptx::Operand& source : operands.subspan(1, operands.size() - 2)) {
        instruction.operands.push_back(operand_of(activation, source));
      }
    }
    code_.instructions.push_back(std::move(instruction));
  }

  int bits_of(const Operand& operand, NumberType otherwise) const {
    return operand.kind == Operand::Kind::reg ? code_.register_bits[operand.value] : otherwise.bits;
  }

  /// An `ld.param` or `st.param` becomes a copy when the parameter is a register.
  void add_copy(const Instruction& access, const Operand& to, const Operand& from) {
    const NumberType type = access.type;
    const int to_bits = bits_of(to, type);
    const bool exact =
        from.kind == Operand::Kind::constant || (to_bits == type.bits && bits_of(from, type) == type.bits);
    const auto kind = type.is_signed() ? NumberType::Kind::signed_integer : NumberType::Kind::unsigned_integer;
    code_.instructions.push_back({.opcode = exact ? "mov" : "cvt",
                                  .type = {exact ? NumberType::Kind::untyped : kind, to_bits},
                                  .source_type = exact ? NumberType() : NumberType{kind, type.bits},
                                  .operands = {to, from},
                                  .guard = access.guard,
                                  .line = line_});
  }

  /// A vector access becomes one for each component, so that its part in range is performed.
  void add_access(Activation& activation, const Instruction& whole, std::span<const ptx::Operand> operands) {
    const bool is_store = whole.opcode == "st" || whole.opcode == "red";
    const ptx::Operand& address = operands[is_store ? 0 : 1];
    const ptx::Operand& data = operands[is_store ? 1 : 0];
    const std::span<const ptx::Operand> components = data.kind == OperandKind::list ? data.items : std::span(&data, 1);
    const std::optional<Place> parameter = whole.has("param") && !address.name.starts_with('%')
                                               ? std::optional(place_of(activation, address.name))
                                               : std::nullopt;
    std::optional<Operand> saved_address;
    if (!is_store && components.size() > 1 && std::ranges::count(components, address.name, &ptx::Operand::name) > 0) {
      saved_address = new_register(64);
      add_copy({.type = {NumberType::Kind::untyped, 64}}, *saved_address, operand_of(activation, address));
    }
    for (Count i = 0; i < std::ssize(components); ++i) {
      const Operand value = operand_of(activation, components[i]);
      Instruction part = whole;
      part.offset = static_cast<Count>(address.value) + i * whole.type.bytes();
      part.alignment = whole.type.bytes() * (i == 0 ? std::ssize(components) : 1);
      if (parameter && parameter->kind == Place::Kind::reg) {
        const Operand reg{Operand::Kind::reg, parameter->value};
        add_copy(part, is_store ? reg : value, is_store ? value : reg);
      } else if (parameter && parameter->kind == Place::Kind::argument) {
        add_argument(std::move(part), static_cast<Count>(parameter->value), value);
      } else {
        part.operands = {is_store ? Operand() : value,
                         saved_address ? *saved_address : operand_of(activation, address)};
        if (is_store) part.operands.push_back(value);
        for (const ptx::Operand& extra : operands.subspan(2)) part.operands.push_back(operand_of(activation, extra));
        add_memory_access(std::move(part), i == 0 ? whole.type.bytes() * static_cast<int>(components.size()) : 0);
      }
    }
  }

  void add_argument(Instruction load, Count start, const Operand& result) {
    load.role = Role::argument;
    load.offset += start;
    load.operands = {result};
    if (load.opcode != "ld" || load.offset < 0 || load.offset + load.type.bytes() > code_.argument_bytes) {
      throw_unsupported("an access outside the kernel's parameters", line_);
    }
    if (result.kind != Operand::Kind::none) code_.instructions.push_back(std::move(load));
  }

  /// `request_bytes` is the size of the whole vector that the access starts, or 0 if it starts none.
  void add_memory_access(Instruction access, int request_bytes = 0) {
    const auto kind = access.opcode == "ld"   ? record::Access::read
                      : access.opcode == "st" ? record::Access::write
                                              : record::Access::atomic;
    if (access.opcode == "red") access.opcode = "atom";
    if (bits_of(access.operands[1], {.bits = 64}) != 64) throw_unsupported("a 32-bit address", line_);
    std::erase_if(access.modifiers,
                  [&](const std::string& modifier) { return std::ranges::count(idle_modifiers, modifier) > 0; });
    access.target = static_cast<std::uint32_t>(code_.accesses.size());
    code_.accesses.push_back({line_, kind, access.type});
    if (request_bytes > 0) {
      const auto [entry, added] = operations_.emplace(origin_, code_.operations.size());
      if (added) code_.operations.push_back({line_, kind, request_bytes});
      code_.accesses.back().operation = entry->second;
    }
    code_.instructions.push_back(std::move(access));
  }

  void add_library_call(Activation& caller, const ptx::Instruction& call, const std::string& name) {
    if (name == "__assertfail") {
      code_.instructions.push_back(
          {.role = Role::trap, .opcode = "trap", .target = record::failed_assertion, .line = line_});
      return;
    }
    Instruction print{.role = Role::print, .opcode = name, .line = line_};
    for (const ptx::Operand& list : call.operands) {
      for (const ptx::Operand& item : list.items) print.operands.push_back(operand_of(caller, item));
    }
    if (name == "free") print.operands.emplace(print.operands.begin());
    const std::size_t operands = name == "vprintf" ? 3 : is_any_of(name, {"malloc", "free"}) ? 2 : 0;
    if (operands == 0 || print.operands.size() != operands) throw_missing_function(demangled(std::string(name)), line_);
    code_.instructions.push_back(std::move(print));
  }

  void add_call(Activation& caller, const ptx::Instruction& call) {
    const ptx::Operand* name = ptx::target_of(call);
    if (name == nullptr || !call.guard.name.empty()) throw_unsupported("a call of this form", line_);
    if (name->name.starts_with('%')) return add_indirect_call(caller, call);
    const auto function = std::ranges::find(module_.functions, name->name, &ptx::Function::name);
    if (function == module_.functions.end()) return add_library_call(caller, call, name->name);
    add_call_of(&*function, caller, call);
  }

  /// The pointer is compared with each function that it may lead to.
  void add_indirect_call(Activation& caller, const ptx::Instruction& call) {
    const int line = line_;
    const Origin origin = origin_;
    const auto new_label = [&] {
      label_positions_.emplace_back();
      return static_cast<std::uint32_t>(label_positions_.size() - 1);
    };
    const auto jump = [&](std::uint32_t label, const Operand& guard) {
      code_.instructions.push_back(
          {.role = Role::branch, .opcode = "bra", .guard = guard, .target = label, .line = line});
    };
    const Operand pointer = operand_of(caller, *ptx::target_of(call));
    const std::uint32_t end = new_label();
    for (const ptx::Function* function : ptx::candidates_for(module_, call)) {
      if (!takes_arguments_of(*function, caller, call)) continue;
      Instruction differs = instruction_named("setp.ne.b64", 3, line);
      differs.operands = {new_register(1), pointer,
                          constant(ptx::address_of_function(module_, function->name).value_or(0))};
      const std::uint32_t next = new_label();
      code_.instructions.push_back(differs);
      jump(next, differs.operands[0]);
      add_call_of(function, caller, call);
      jump(end, {});
      label_positions_[next] = code_.instructions.size();
      line_ = line;
      origin_ = origin;
    }
    code_.instructions.push_back({.role = Role::trap, .opcode = "trap", .target = record::bad_function, .line = line});
    label_positions_[end] = code_.instructions.size();
  }

  std::vector<ParameterBinding> bindings_of(const ptx::Function* function, Activation& caller,
                                            const ptx::Instruction& call) {
    const ptx::Operand* name = ptx::target_of(call);
    std::vector<ParameterBinding> bindings;
    const auto bind = [&](const std::vector<ptx::Declaration>& formal, const std::vector<ptx::Operand>& actual) {
      if (formal.size() != actual.size()) throw_unsupported("a call with the wrong number of arguments", line_);
      for (std::size_t i = 0; i < formal.size(); ++i)
        bindings.push_back({formal[i], place_of(caller, actual[i].name), &formal == &function->results});
    };
    if (name != call.operands.data()) bind(function->results, call.operands.front().items);
    if (name != &call.operands.back()) bind(function->parameters, name[1].items);
    return bindings;
  }

  bool takes_arguments_of(const ptx::Function& function, Activation& caller, const ptx::Instruction& call) {
    return std::ranges::all_of(bindings_of(&function, caller, call), [&](const ParameterBinding& each) {
      return each.actual.kind != Place::Kind::reg
                 ? each.formal.is_array
                 : !each.formal.is_array && code_.register_bits[each.actual.value] == each.formal.type.bits;
    });
  }

  void add_call_of(const ptx::Function* function, Activation& caller, const ptx::Instruction& call) {
    const std::vector<ParameterBinding> bindings = bindings_of(function, caller, call);
    for (const Activation* outer = &caller; outer != nullptr; outer = outer->caller) {
      if (&outer->function == function) return call_again(*outer, bindings);
    }
    Activation callee{*function, &caller, line_, origin_.first};
    const auto [recursive, is_new] = is_recursive_.try_emplace(function);
    if (is_new) recursive->second = calls_itself(module_, *function);
    if (recursive->second) return inline_recursive(callee, bindings);
    for (const ParameterBinding& each : bindings) callee.scopes[0].places.emplace(each.formal.name, each.actual);
    const Count frame_bytes = storage_.frame_bytes();
    inline_body(callee);
    storage_.shrink_frame(frame_bytes);
  }

  void add_hint(std::string_view hint, const Activation& function) {
    code_.instructions.push_back({.role = Role::hint,
                                  .opcode = std::string(hint),
                                  .operands = {function.way_back.value_or(Operand())},
                                  .offset = stack_used_,
                                  .line = line_});
  }

  /// A recursive function has registers of its own for its parameters. An aggregate is passed as its address.
  void pass(const Activation& callee, std::span<const ParameterBinding> bindings, Passing passing) {
    for (const auto& [formal, actual, is_result] : bindings) {
      if ((is_result && !formal.is_array) != (passing == Passing::result)) continue;
      const Operand own{Operand::Kind::reg, callee.scopes[0].places.at(formal.name).value};
      const Operand given{actual.kind == Place::Kind::address ? Operand::Kind::constant : Operand::Kind::reg,
                          actual.value};
      const Instruction copy{.type = {NumberType::Kind::untyped, bits_of(own, {})}};
      passing == Passing::result ? add_copy(copy, given, own) : add_copy(copy, own, given);
    }
  }

  void inline_recursive(Activation& callee, std::span<const ParameterBinding> bindings) {
    stack_pointer();
    callee.way_back = new_register(32);
    add_copy({.type = {NumberType::Kind::untyped, 32}}, *callee.way_back, constant(0));
    for (const ParameterBinding& each : bindings) {
      const bool is_array = each.formal.is_array;
      callee.scopes[0].places.emplace(each.formal.name,
                                      Place{is_array ? Place::Kind::pointer : Place::Kind::reg,
                                            new_register(is_array ? 64 : each.formal.type.bits).value});
    }
    const Count used = stack_used_;
    pass(callee, bindings, Passing::arguments);
    add_hint(function_start, callee);
    inline_body(callee);
    add_hint(function_end, callee);
    pass(callee, bindings, Passing::result);
    stack_used_ = used;
  }

  void call_again(const Activation& callee, std::span<const ParameterBinding> bindings) {
    add_hint(save_hint, callee);
    pass(callee, bindings, Passing::arguments);
    add_hint(call_hint, callee);
    pass(callee, bindings, Passing::result);
    add_hint(restore_hint, callee);
  }

  const ptx::Module& module_;
  const ptx::Function* kernel_ = nullptr;
  Code code_;
  Storage storage_;
  std::map<const ptx::Function*, bool> is_recursive_;
  std::optional<Operand> stack_pointer_;
  /// The recursive functions that are being inlined use this much above the stack pointer.
  Count stack_used_ = 0;
  std::vector<std::optional<std::uint32_t>> label_positions_;
  /// Each mnemonic of a collective gets a number.
  std::map<std::string, std::uint32_t> collective_kinds_;
  /// The second instruction is the one being lowered. The first is the one in the user's code that it is charged to.
  using Origin = std::pair<const ptx::Instruction*, const ptx::Instruction*>;
  Origin origin_;
  std::map<Origin, std::uint32_t> operations_;
  int line_ = 0;
};

}  // namespace

Code lower(const ptx::Module& module, const ptx::Function& kernel) { return Lowering(module).run(kernel); }

}  // namespace gridscope
