#include <fmt/format.h>

#include "app/analysis/causes/causes.hpp"
#include "app/source/statements.hpp"

namespace gridscope {
namespace {

/// Returns the statement's `+=` or `++` on this array or variable, or null.
const Node* addition_to(const Syntax& syntax, int line, std::string_view name) {
  for (const Node* node : nodes_of_statement(syntax, line)) {
    const bool adds = node->is(Node::Kind::binary, "+=") || node->is(Node::Kind::unary, "++");
    if (adds && (array_in(node->first_child()) == name || node->first_child().path() == name)) return node;
  }
  return nullptr;
}

}  // namespace

bool sum_not_zeroed(const CheckInput& input, Finding& finding) {
  const Syntax& syntax = *input.program().syntax;
  const std::string name = finding.array;
  const Node* addition = addition_to(syntax, finding.line, name);
  if (name.empty() || (addition == nullptr && !input.program().summed_into.contains(name))) return false;
  const std::optional<std::size_t> array = input.launch().array_named(name);
  const record::Space space = array ? input.launch().arrays[*array].space : record::Space::local;
  if (space == record::Space::global) {
    finding.cause =
        fmt::format("The kernel adds to {}, and cudaMalloc does not zero it. Call cudaMemset before the launch.", name);
    finding.remedies.push_back(
        {fmt::format("Zero {} first", name), [name](Scene& scene) { scene.fills[name] = "zero"; }});
    return true;
  }
  const Node* function = addition != nullptr ? addition->enclosing(Node::Kind::function) : nullptr;
  if (space != record::Space::local || function == nullptr) return false;
  finding.cause = fmt::format("The kernel adds to {}, and a variable does not start at zero.", name);
  for (const Node& node : function->subtree()) {
    if (node.is(Node::Kind::variable, name) && node.size == 1 && node.is_written)
      offer_edit(finding, fmt::format("Start {} at 0", name), syntax,
                 {{{node.range.end, node.range.end}, array ? " = {}" : " = 0"}});
  }
  return true;
}

bool mask_too_short(const CheckInput& input, Finding& finding) {
  if (!input.race_check) return false;
  const BadMasks& bad = input.race_check->watched.bad_masks;
  if (bad.reason != BadMasks::Reason::caller_left_out || bad.callers != cpu::all_lanes) return false;
  const Syntax& syntax = *input.program().syntax;
  for (const Node* node : nodes_of_statement(syntax, finding.line)) {
    const std::vector<const Node*> parts = node->children();
    if (node->kind == Node::Kind::call && parts.size() > 1 &&
        (parts[0]->name.ends_with("_sync") || parts[0]->name == "__syncwarp"))
      offer_edit(finding, "Use the mask 0xffffffff", syntax, {{parts[1]->range, "0xffffffff"}});
  }
  return true;
}

}  // namespace gridscope
