#include "app/compile/ptx/calls.hpp"

#include <algorithm>

namespace gridscope::ptx {

const Operand* target_of(const Instruction& call) {
  if (call.opcode() != "call") return nullptr;
  const auto name = std::ranges::find(call.operands, Operand::Kind::name, &Operand::kind);
  return name == call.operands.end() ? nullptr : &*name;
}

std::optional<std::uint64_t> address_of_function(const Module& module, const std::string& name) {
  const auto found = module.pointed_to.find(name);
  if (found == module.pointed_to.end()) return std::nullopt;
  return 1 + std::distance(module.pointed_to.begin(), found);
}

std::vector<const Function*> candidates_for(const Module& module, const Instruction& call) {
  const Operand* target = target_of(call);
  const std::size_t results = target == call.operands.data() ? 0 : call.operands.front().items.size();
  const std::size_t parameters = target == &call.operands.back() ? 0 : target[1].items.size();
  std::vector<const Function*> candidates;
  for (const Function& each : module.functions) {
    if (module.pointed_to.contains(each.name) && each.results.size() == results && each.parameters.size() == parameters)
      candidates.push_back(&each);
  }
  return candidates;
}

std::set<const Function*> callees_of(const Module& module, const Function& caller) {
  std::set<const Function*> found;
  std::vector pending = {&caller};
  const auto add = [&](const Function* callee) {
    if (found.insert(callee).second) pending.push_back(callee);
  };
  while (!pending.empty()) {
    const Function& next = *pending.back();
    pending.pop_back();
    for (const Statement& statement : next.body) {
      const auto* call = std::get_if<Instruction>(&statement);
      const Operand* target = call != nullptr ? target_of(*call) : nullptr;
      if (target == nullptr) continue;
      if (target->name.starts_with('%')) std::ranges::for_each(candidates_for(module, *call), add);
      const auto callee = std::ranges::find(module.functions, target->name, &Function::name);
      if (callee != module.functions.end()) add(&*callee);
    }
  }
  return found;
}

}  // namespace gridscope::ptx
