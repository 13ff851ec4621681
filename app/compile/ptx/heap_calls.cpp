#include "app/compile/ptx/heap_calls.hpp"

#include "app/compile/ptx/editor.hpp"
#include "app/program/heap.hpp"

namespace gridscope {
namespace {

constexpr std::uint64_t heap_address = record::address_of(record::heap_region);

class HeapCalls : CodeEditor {
 public:
  using CodeEditor::CodeEditor;

  void run() && {
    bool uses_heap = false;
    edit([&](Instruction instruction, std::size_t) {
      if (instruction.opcode != "malloc" && instruction.opcode != "free") return add(std::move(instruction));
      uses_heap = true;
      instruction.opcode == "malloc" ? allocate(instruction) : release(instruction);
    });
    if (uses_heap) code().symbols.push_back({"the heap", record::heap_region, record::Space::global, heap::bytes});
  }

 private:
  Operand word(std::uint64_t bits) { return value(64, "mov.b64", {constant(bits)}); }

  /// Returns the old value.
  Operand atomic(const char* operation, const Operand& condition, std::vector<Operand> operands, int line) {
    const NumberType type{
        operation == std::string_view("add") ? NumberType::Kind::unsigned_integer : NumberType::Kind::untyped, 64};
    const Operand old = word(0);
    operands.insert(operands.begin(), old);
    add({.role = Role::access,
         .opcode = "atom",
         .modifiers = {operation},
         .type = type,
         .operands = std::move(operands),
         .guard = condition,
         .alignment = type.bytes(),
         .target = static_cast<std::uint32_t>(code().accesses.size()),
         .line = line,
         .hidden = true});
    code().accesses.push_back({line, record::Access::atomic, type});
    return old;
  }

  void allocate(const Instruction& call) {
    const Operand size = call.operands[1];
    const Operand rounded =
        value(64, "and.b64", {value(64, "add.u64", {size, constant(heap::alignment - 1)}), constant(-heap::alignment)});
    const Operand piece = value(64, "add.u64", {rounded, constant(heap::piece_bytes(0))});
    const Operand is_possible = value(1, "setp.lt.u64", {size, constant(heap::bytes)});
    const Operand used = atomic("add", is_possible, {constant(heap_address), piece}, call.line);
    const Operand has_room =
        value(1, "setp.le.u64", {value(64, "add.u64", {used, piece}), constant(heap::bytes - heap::first_piece)});
    const Operand succeeds = value(1, "and.pred", {is_possible, has_room});
    const Operand header = value(64, "add.u64", {used, constant(heap_address + heap::first_piece)});
    for (const auto& [offset, data] :
         {std::pair(Count{0}, size), {heap::state_offset, word(static_cast<std::uint64_t>(heap::State::in_use))}}) {
      add_hidden(record::Access::write, header, offset, data);
      code().instructions.back().guard = succeeds;
    }
    assign(call.operands[0], "selp.b64",
           {value(64, "add.u64", {header, constant(heap::header_bytes)}), constant(0), succeeds});
  }

  void release(const Instruction& call) {
    const Operand pointer = call.operands[1];
    const Operand is_in_heap =
        value(1, "setp.eq.u64",
              {value(64, "shr.u64", {pointer, constant(record::region_bits)}), constant(record::heap_region)});
    const Operand state = value(64, "sub.u64", {pointer, constant(heap::header_bytes - heap::state_offset)});
    const Operand in_use = constant(static_cast<std::uint64_t>(heap::State::in_use));
    const Operand old =
        atomic("cas", is_in_heap, {state, in_use, constant(static_cast<std::uint64_t>(heap::State::freed))}, call.line);
    const Operand is_wrong =
        value(1, "and.pred", {value(1, "setp.ne.b64", {old, in_use}), value(1, "setp.ne.b64", {pointer, constant(0)})});
    add({.role = Role::trap, .opcode = "trap", .guard = is_wrong, .target = record::bad_free, .line = call.line});
  }
};

}  // namespace

void expand_heap_calls(Code& code) { HeapCalls(code).run(); }

}  // namespace gridscope
