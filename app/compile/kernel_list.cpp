#include "app/compile/kernel_list.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include <set>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

std::string without_parameters(const std::string& signature) {
  int depth = 0;
  for (std::size_t i = signature.size(); signature.ends_with(')') && i-- > 0;) {
    depth += signature[i] == ')' ? 1 : signature[i] == '(' ? -1 : 0;
    if (depth == 0) return signature.substr(0, i);
  }
  return signature;
}

std::string guessed_argument(const TemplateParameter& parameter, std::string_view type) {
  if (parameter.kind == TemplateParameter::Kind::type) return std::string(type);
  if (parameter.kind == TemplateParameter::Kind::boolean) return "true";
  const std::string name = lower_case(parameter.name);
  const auto contains = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  const bool side_of_tile =
      std::ranges::any_of(std::array{"tile", "width", "height", "rows", "cols", "radius"}, contains);
  return side_of_tile || is_any_of(name, {"bm", "bn", "bk", "tm", "tn", "ts", "bs"}) ? "16" : "256";
}

/// An argument that the launch does not tell takes its default, or `type`, or a usual size.
KernelInstance instance_of(const Declaration& kernel, const HostLaunch& launch, std::string_view type = "float") {
  KernelInstance instance{.name = kernel.qualified_name(), .block = launch.block};
  if (kernel.template_parameters.empty()) return instance;
  std::vector<std::string> arguments;
  for (const TemplateParameter& parameter : kernel.template_parameters) {
    const std::size_t i = arguments.size();
    const std::string known = i < launch.template_arguments.size() ? launch.template_arguments[i] : "";
    if (known.empty() && parameter.is_optional) break;
    instance.guessed = instance.guessed || known.empty();
    arguments.push_back(known.empty() ? guessed_argument(parameter, type) : known);
  }
  instance.name += fmt::format("<{}>", fmt::join(arguments, ", "));
  return instance;
}

void cast_to_overload(SourceKernel& kernel) {
  const Declaration& declaration = *kernel.declaration;
  const std::string alias = fmt::format("gridscope_overload_{}", declaration.range.begin);
  const std::string& scope = declaration.scope;
  kernel.overload_alias =
      fmt::format("{} using {} = void (*)({});", declaration.template_head, alias, declaration.parameter_types);
  if (!scope.empty())
    kernel.overload_alias =
        fmt::format("namespace {} {{ {} }}", scope.substr(0, scope.size() - 2), kernel.overload_alias);
  for (SourceKernel::Attempt& attempt : kernel.attempts) {
    for (std::string& instance : attempt.instances)
      instance = fmt::format("({}{}{}){}", scope, alias, instance.substr(bare_name(instance).size()), instance);
  }
}

std::vector<SourceKernel::Attempt> attempts_for(const SourceKernel& kernel, std::string_view wanted) {
  const Declaration& declaration = *kernel.declaration;
  if (declaration.template_parameters.empty()) return {};
  std::vector<std::string> asked;
  if (kernel.wanted && wanted.ends_with('>'))
    asked.push_back(declaration.qualified_name().append(wanted.substr(bare_name(wanted).size())));

  std::vector<SourceKernel::Attempt> attempts;
  const bool any_known = !std::ranges::all_of(kernel.launches, &KernelInstance::guessed);
  SourceKernel::Attempt launched{asked, !any_known};
  for (const KernelInstance& launch : kernel.launches) {
    if (launch.guessed != any_known && std::ranges::count(launched.instances, launch.name) == 0)
      launched.instances.push_back(launch.name);
  }
  if (launched.instances.size() > asked.size())
    attempts.push_back({launched.instances, launched.guessed || !asked.empty()});
  if (!asked.empty() || declaration.is_instantiated) {
    attempts.push_back({asked});
    return attempts;
  }
  for (const std::string_view type : {"float", "int"}) {
    const std::vector<std::string> instances = {instance_of(declaration, {}, type).name};
    if (attempts.empty() || attempts.back().instances != instances) attempts.push_back({instances, true});
  }
  return attempts;
}

/// Drops the return type that a template's symbol has, and any namespace that nobody can name.
std::string spelled(std::string signature) {
  constexpr std::string_view returned = "void ";
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  if (signature.starts_with(returned)) signature.erase(0, returned.size());
  for (std::size_t at = 0; (at = signature.find(unnamed)) != std::string::npos;) signature.erase(at, unnamed.size());
  return signature;
}

std::optional<Dim3> block_of(const std::string& name, const std::vector<KernelInstance>& launches) {
  const auto found =
      std::ranges::find_if(launches, [&](const KernelInstance& each) { return each.name == name && each.block; });
  return found == launches.end() ? std::nullopt : found->block;
}

}  // namespace

std::vector<SourceKernel> source_kernels(const Outline& outline, std::string_view wanted) {
  constexpr std::size_t most_launches = 16;
  std::vector<SourceKernel> kernels;
  std::map<std::string, int> templates;
  for (const Declaration& each : outline.declarations)
    templates[each.qualified_name()] += each.template_parameters.empty() ? 0 : 1;
  for (const Declaration& each : outline.declarations) {
    if (each.kind != Declaration::Kind::kernel) continue;
    const std::string name = each.qualified_name();
    SourceKernel& kernel = kernels.emplace_back(&each);
    kernel.wanted = !wanted.empty() && ("::" + name).ends_with(fmt::format("::{}", bare_name(wanted)));
    for (const HostLaunch& launch : outline.launches) {
      if (launch.kernel == name && kernel.launches.size() < most_launches)
        kernel.launches.push_back(instance_of(each, launch));
    }
    kernel.attempts = attempts_for(kernel, without_parameters(std::string(wanted)));
    if (!kernel.attempts.empty() && templates[name] > 1) cast_to_overload(kernel);
  }
  return kernels;
}

std::vector<KernelEntry> kernel_entries(const Syntax& syntax, const std::vector<SourceKernel>& kernels,
                                        const DeclarationSet& left_out, const std::vector<NvrtcEntry>& entries) {
  // The entries go by line, then in the order of the source's kernels and of their instances.
  std::multimap<std::pair<int, std::size_t>, NvrtcEntry> ordered;
  std::map<std::string, std::size_t> ranks;
  std::map<std::string, const SourceKernel*, std::less<>> sources;
  for (const SourceKernel& kernel : kernels) {
    const std::string name = kernel.declaration->qualified_name();
    sources.emplace(name, &kernel);
    ranks.emplace(name, ranks.size());
    for (const KernelInstance& launch : kernel.launches) ranks.emplace(launch.name, ranks.size());
    if (left_out.contains(kernel.declaration) && name != kernel.declaration->scope) {
      ordered.emplace(std::pair(syntax.line_of(kernel.declaration->range.begin), ranks[name]),
                      NvrtcEntry{.signature = name});
    }
  }
  for (const NvrtcEntry& entry : entries) {
    const std::string signature = spelled(entry.signature);
    ordered.emplace(std::pair(entry.line, ranks[without_parameters(signature)]),
                    NvrtcEntry{entry.symbol, entry.line, signature});
  }
  std::map<std::string, int> namesakes;
  for (const auto& [place, entry] : ordered) ++namesakes[without_parameters(entry.signature)];

  std::vector<KernelEntry> list;
  std::set<std::string> left_out_names;
  for (const auto& [place, entry] : ordered) {
    const std::string name = without_parameters(entry.signature);
    const auto source = sources.find(bare_name(name));
    // Which overload a launch means is not known.
    const bool overloaded = namesakes[name] > 1;
    if (entry.symbol.empty() && !left_out_names.insert(name).second) continue;
    list.push_back({.name = overloaded ? entry.signature : name, .symbol = entry.symbol});
    if (!overloaded && source != sources.end()) list.back().block = block_of(name, source->second->launches);
  }
  return list;
}

}  // namespace gridscope
