#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <numeric>
#include <sstream>

#include "app/source/syntax.hpp"

namespace gridscope {

// cereal finds these by the types of their arguments, so they cannot be in an unnamed namespace.
static void serialize(auto& archive, Dim3& size) { archive(size.x, size.y, size.z); }
static void serialize(auto& archive, TextRange& range) { archive(range.begin, range.end); }
static void serialize(auto& archive, SharedVariable& variable) { archive(variable.name, variable.end); }

static void serialize(auto& archive, TemplateParameter& parameter) {
  archive(parameter.kind, parameter.name, parameter.is_optional);
}

static void serialize(auto& archive, Declaration& each) {
  archive(each.kind, each.range, each.names, each.scope, each.mentions, each.host_members, each.constexpr_keywords,
          each.template_parameters, each.template_head, each.parameter_types, each.is_instantiated);
}

static void serialize(auto& archive, HostLaunch& launch) {
  archive(launch.kernel, launch.template_arguments, launch.block, launch.grid_formulas, launch.block_formulas,
          launch.shared_bytes, launch.arguments);
}

static void serialize(auto& archive, HostValue& value) {
  archive(value.name, value.formula, value.number, value.definition);
}

static void serialize(auto& archive, Directive& directive) {
  archive(directive.kind, directive.range, directive.header, directive.is_active);
}

static void serialize(auto& archive, Node& node) {
  archive(node.kind, node.role, node.is_written, node.range, node.head, node.name, node.vector_bytes,
          node.parent_distance, node.size);
}

static void serialize(auto& archive, Syntax& syntax) {
  Outline& outline = syntax.outline;
  archive(syntax.text, syntax.line_starts, syntax.tokens, syntax.nodes, outline.declarations, outline.directives,
          outline.skipped, outline.launches, outline.host_values, outline.host_conditions, outline.shared_variables,
          outline.vector_types, outline.own_library_names, outline.has_main, outline.has_launch);
}

std::string serialised(const Syntax& syntax) {
  std::ostringstream out;
  cereal::BinaryOutputArchive archive(out);
  archive(syntax);
  return std::move(out).str();
}

Syntax deserialised_syntax(const std::string& bytes) {
  std::istringstream in(bytes);
  cereal::BinaryInputArchive archive(in);
  Syntax syntax;
  archive(syntax);
  syntax.by_start.resize(syntax.nodes.size());
  std::iota(syntax.by_start.begin(), syntax.by_start.end(), 0);
  std::ranges::sort(syntax.by_start, {}, [&](std::uint32_t node) { return syntax.nodes[node].range.begin; });
  return syntax;
}

}  // namespace gridscope
