#include "app/compile/ptx/recursion.hpp"

#include <set>

#include "app/compile/ptx/calls.hpp"
#include "app/compile/ptx/data_flow.hpp"
#include "app/compile/ptx/editor.hpp"

namespace gridscope {
namespace {

constexpr Count slot_bytes = 8;

class StackBuilder : CodeEditor {
 public:
  StackBuilder(Code& code, const Operand& stack_pointer) : CodeEditor(code), pointer_(stack_pointer) {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < code.instructions.size(); ++i) {
      const Instruction& each = code.instructions[i];
      if (each.opcode == function_start) starts_[each.operands[0].value] = i;
      if (each.opcode == save_hint) calls_.push_back({each.operands[0], each.offset});
      if (each.opcode == call_hint) calls_.back().return_position = i + 1;
      if (each.opcode == call_hint || each.opcode == restore_hint) places.push_back(i);
    }
    std::map live = live_at(code, places);
    for (std::size_t i = 0; i < calls_.size(); ++i) {
      Call& call = calls_[i];
      // The result is not saved, as it gets its value between these two places.
      std::ranges::set_intersection(live[places[2 * i]], live[places[2 * i + 1]], std::back_inserter(call.saved), {},
                                    &Operand::value, &Operand::value);
      std::erase_if(call.saved, [&](const Operand& reg) { return reg.value < call.way_back.value; });
      most_offset_ = std::max(most_offset_, call.offset);
    }
  }

  void run() && {
    std::size_t call = 0;
    edit([&](Instruction instruction, std::size_t) {
      if (instruction.opcode == save_hint) return save(calls_[call], instruction.line);
      if (instruction.opcode == restore_hint) return restore(calls_[call++]);
      if (instruction.opcode == function_end) return go_back(instruction);
      if (instruction.opcode == function_start) return;
      if (instruction.opcode != call_hint) return add(std::move(instruction));
      assign(instruction.operands[0], "mov.b32", {constant(call + 1)});
      jump(starts_[instruction.operands[0].value], {}, instruction.line);
    });
  }

 private:
  struct Call {
    Operand way_back;
    Count offset;
    std::size_t return_position = 0;
    std::vector<Operand> saved;

    Count frame_bytes() const { return ceil_div(offset + std::ssize(saved) * slot_bytes + 1, 16) * 16; }
    Count place_of(const Operand& reg) const { return offset + (&reg - saved.data()) * slot_bytes; }
  };

  bool is_predicate(const Operand& reg) const { return code().register_bits[reg.value] == 1; }

  void jump(std::size_t position, const Operand& condition, int line) {
    add({.role = Role::branch,
         .opcode = "bra",
         .guard = condition,
         .target = static_cast<std::uint32_t>(position),
         .line = line,
         .loop = Loop::recursion,
         .in_library = true});
  }

  void save(const Call& call, int line) {
    const Count room = stack_bytes - most_offset_ - call.frame_bytes();
    const Operand last = constant(record::address_of(record::stack_region) + room);
    const Operand is_full = value(1, "setp.gt.u64", {pointer_, last});
    add({.role = Role::trap, .opcode = "trap", .guard = is_full, .target = record::stack_overflow, .line = line});
    for (const Operand& reg : call.saved) {
      add_hidden(record::Access::write, pointer_, call.place_of(reg),
                 is_predicate(reg) ? value(32, "selp.b32", {constant(1), constant(0), reg}) : reg);
    }
    assign(pointer_, "add.u64", {pointer_, constant(call.frame_bytes())});
  }

  void restore(const Call& call) {
    assign(pointer_, "sub.u64", {pointer_, constant(call.frame_bytes())});
    for (const Operand& reg : call.saved) {
      const Operand loaded = is_predicate(reg) ? new_register(32) : reg;
      add_hidden(record::Access::read, pointer_, call.place_of(reg), loaded);
      if (is_predicate(reg)) assign(reg, "setp.ne.b32", {loaded, constant(0)});
    }
  }

  void go_back(const Instruction& end) {
    for (std::size_t i = 0; i < calls_.size(); ++i) {
      if (calls_[i].way_back.value != end.operands[0].value) continue;
      jump(calls_[i].return_position, value(1, "setp.eq.b32", {end.operands[0], constant(i + 1)}), end.line);
    }
  }

  Operand pointer_;
  std::vector<Call> calls_;
  /// The key is the function's first register.
  std::map<std::uint64_t, std::size_t> starts_;
  Count most_offset_ = 0;
};

}  // namespace

bool calls_itself(const ptx::Module& module, const ptx::Function& function) {
  return ptx::callees_of(module, function).contains(&function);
}

void add_stack(Code& code, const Operand& stack_pointer) {
  StackBuilder(code, stack_pointer).run();
  for (Instruction& each : code.instructions) each.target += each.role == Role::branch ? 1 : 0;
  code.instructions.insert(code.instructions.begin(),
                           {.opcode = "mov",
                            .type = {NumberType::Kind::untyped, 64},
                            .operands = {stack_pointer, constant(record::address_of(record::stack_region))}});
  code.symbols.push_back({"the stack", record::stack_region, record::Space::local, stack_bytes});
}

}  // namespace gridscope
