#include "app/compile/kernel_list.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace gridscope {
namespace {

std::string_view bare_name(std::string_view name) { return name.substr(0, name.find_first_of("<(")); }

std::string without_parameters(const std::string& signature) {
  int depth = 0;
  for (std::size_t i = signature.size(); signature.ends_with(')') && i-- > 0;) {
    depth += signature[i] == ')' ? 1 : signature[i] == '(' ? -1 : 0;
    if (depth == 0) return signature.substr(0, i);
  }
  return signature;
}

/// Whether the source itself has `template __global__ void k<int>(...);` or a specialisation.
bool is_instantiated(const Declaration& kernel, HostValues& host) {
  return std::ranges::any_of(host.mentions(kernel.names.front()), [&](std::size_t at) {
    const Tokens tokens = host.declaration_at(at).tokens;
    return !host.spend(1) || (tokens[0].text == "template" && text_at(tokens, 1) != "<");
  });
}

std::vector<SourceKernel::Attempt> attempts_for(const SourceKernel& kernel, std::string_view wanted, HostValues& host) {
  const Declaration& declaration = *kernel.declaration;
  if (declaration.template_parameters.empty() || declaration.names.empty()) return {};
  std::vector<std::string> asked;
  if (kernel.wanted && wanted.ends_with('>'))
    asked.push_back(kernel_name(declaration).append(wanted.substr(bare_name(wanted).size())));

  std::vector<SourceKernel::Attempt> attempts;
  const bool any_known = !std::ranges::all_of(kernel.launches, &HostLaunch::guessed);
  SourceKernel::Attempt launched{asked, !any_known};
  for (const HostLaunch& launch : kernel.launches) {
    if (launch.guessed != any_known && std::ranges::count(launched.instances, launch.name) == 0)
      launched.instances.push_back(launch.name);
  }
  if (launched.instances.size() > asked.size())
    attempts.push_back({launched.instances, launched.guessed || !asked.empty()});
  if (!asked.empty() || is_instantiated(declaration, host)) {
    attempts.push_back({asked});
    return attempts;
  }
  for (const std::string_view type : {"float", "int"}) {
    const std::vector<std::string> instances = {guessed_instance(declaration, type)};
    if (attempts.empty() || attempts.back().instances != instances) attempts.push_back({instances, true});
  }
  return attempts;
}

/// Without the return type that a template's symbol has, or a namespace that nobody can name.
std::string spelled(std::string signature) {
  constexpr std::string_view returned = "void ";
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  if (signature.starts_with(returned)) signature.erase(0, returned.size());
  for (std::size_t at = 0; (at = signature.find(unnamed)) != std::string::npos;) signature.erase(at, unnamed.size());
  return signature;
}

std::optional<Dim3> block_of(const std::string& name, const std::vector<HostLaunch>& launches) {
  const auto found =
      std::ranges::find_if(launches, [&](const HostLaunch& each) { return each.name == name && each.block; });
  return found == launches.end() ? std::nullopt : found->block;
}

}  // namespace

std::vector<SourceKernel> source_kernels(const Outline& outline, std::string_view wanted) {
  HostValues host(outline);
  std::vector<SourceKernel> kernels;
  for (const Declaration& each : outline.declarations) {
    if (each.kind != Declaration::Kind::kernel) continue;
    SourceKernel& kernel = kernels.emplace_back(&each);
    kernel.wanted = !wanted.empty() && ("::" + kernel_name(each)).ends_with(fmt::format("::{}", bare_name(wanted)));
    kernel.launches = launches_of(each, outline, host);
    kernel.attempts = attempts_for(kernel, without_parameters(std::string(wanted)), host);
    const auto is_rival = [&](const Declaration* other) {
      return other->scope == each.scope && !other->template_parameters.empty();
    };
    if (kernel.attempts.empty() || std::ranges::none_of(namesakes(each, host), is_rival)) continue;
    for (SourceKernel::Attempt& attempt : kernel.attempts) {
      for (std::string& instance : attempt.instances) instance = cast_to_overload(each, instance);
    }
  }
  return kernels;
}

std::vector<KernelEntry> kernel_entries(const std::vector<SourceKernel>& kernels, const Declarations& left_out,
                                        const std::vector<NvrtcEntry>& entries) {
  // By line, then in the order of the source's kernels and of their instances.
  std::multimap<std::pair<int, std::size_t>, NvrtcEntry> ordered;
  std::map<std::string, std::size_t> ranks;
  std::map<std::string, const SourceKernel*, std::less<>> sources;
  for (const SourceKernel& kernel : kernels) {
    const std::string name = kernel_name(*kernel.declaration);
    sources.emplace(name, &kernel);
    ranks.emplace(name, ranks.size());
    for (const HostLaunch& launch : kernel.launches) ranks.emplace(launch.name, ranks.size());
    if (left_out.contains(kernel.declaration) && name != kernel.declaration->scope) {
      ordered.emplace(std::pair(kernel.declaration->tokens[0].line, ranks[name]), NvrtcEntry{.signature = name});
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
