#include "app/compile/host_launches.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

/// The parts of `kernel<template_arguments><<<grid, block>>>(arguments)`.
struct Call {
  std::vector<Tokens> template_arguments;
  Tokens block;
  std::vector<Tokens> arguments;
};

bool is_type(Tokens parameter) { return is_any_of(text_at(parameter, 0), {"class", "typename"}); }

std::string_view name_of(Tokens parameter) {
  const Tokens declared = split_outside_brackets(parameter, "=").front();
  return text_at(declared, declared.size() - 1);
}

/// `rest` follows a kernel's name. Both `<<<` and `<< <` are two tokens.
std::optional<Call> call_at(Tokens rest) {
  Call call;
  if (const std::optional<std::size_t> close = text_at(rest, 0) == "<" ? closing_angle(rest, 0) : std::nullopt) {
    call.template_arguments = split_list(rest.subspan(1, *close - 1));
    rest = rest.subspan(*close + 1);
  }
  if (text_at(rest, 0) != "<<" || text_at(rest, 1) != "<") return std::nullopt;
  const auto close = std::ranges::search(rest, std::array{">>", ">", "("}, {}, &CppToken::text);
  if (close.empty()) return std::nullopt;
  const std::vector<Tokens> configuration = split_outside_brackets(Tokens(rest.begin() + 2, close.begin()), ",");
  if (configuration.size() > 1) call.block = configuration[1];
  rest = Tokens(close.end() - 1, rest.end());
  if (const std::size_t end = closing_bracket(rest, 0).value_or(0); end > 1) {
    call.arguments = split_outside_brackets(rest.subspan(1, end - 1), ",");
  }
  return call;
}

std::string guess(Tokens parameter, std::string_view type) {
  if (is_type(parameter)) return std::string(type);
  if (has(parameter, "bool")) return "true";
  const std::string name = lower_case(name_of(parameter));
  const auto contains = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  const bool side_of_tile =
      std::ranges::any_of(std::array{"tile", "width", "height", "rows", "cols", "radius"}, contains);
  return side_of_tile || is_any_of(name, {"bm", "bn", "bk", "tm", "tn", "ts", "bs"}) ? "16" : "256";
}

/// `known` gives the argument for a parameter and its position, or nothing.
HostLaunch instance_of(const Declaration& kernel, std::string_view type,
                       const std::function<std::string(Tokens, std::size_t)>& known) {
  HostLaunch launch{.name = kernel_name(kernel)};
  if (kernel.template_parameters.empty()) return launch;
  std::vector<std::string> arguments;
  for (const Tokens parameter : split_list(kernel.template_parameters)) {
    std::string argument = known(parameter, arguments.size());
    if (argument.empty() && (has(parameter, "=") || has(parameter, "."))) break;
    launch.guessed = launch.guessed || argument.empty();
    arguments.push_back(argument.empty() ? guess(parameter, type) : std::move(argument));
  }
  launch.name += fmt::format("<{}>", fmt::join(arguments, ", "));
  return launch;
}

/// The `T` of a parameter `const T* in`, from how the variable that is passed for it was declared.
std::string deduced(std::string_view name, const Declaration& kernel, const Call& call, std::size_t position,
                    HostValues& host) {
  const std::vector<Tokens> parameters = split_list(kernel.parameters);
  for (std::size_t i = 0; i < std::min(parameters.size(), call.arguments.size()); ++i) {
    if (!has(parameters[i], name) || has(parameters[i], "<") || call.arguments[i].size() != 1) continue;
    if (std::string type = host.base_type(call.arguments[i][0].text, position); !type.empty()) return type;
  }
  return "";
}

std::string template_argument(Tokens parameter, std::size_t index, const Declaration& kernel, const Call& call,
                              std::size_t position, HostValues& host) {
  std::string text;
  if (index >= call.template_arguments.size()) {
    text = deduced(name_of(parameter), kernel, call, position, host);
  } else if (const Tokens given = call.template_arguments[index]; is_type(parameter)) {
    text = quoted_on_one_line(given);
    // The list may have been closed by the second half of a `>>`.
    if (std::ranges::count(text, '<') > std::ranges::count(text, '>')) text += '>';
  } else if (const std::optional<Dim3> value = host.value(given, position)) {
    text = std::to_string(value->x);
  } else if (has(given, "::") || has(given, "true") || has(given, "false") ||
             !is_any_of(text_at(parameter, 0), {"int", "unsigned", "size_t", "uint", "const", "bool"})) {
    text = quoted_on_one_line(given);
  }
  // The parameters of a host template mean nothing outside it.
  const std::vector<CppToken> words = cpp_tokens(text);
  const Tokens outer = host.declaration_at(position).template_parameters;
  if (!host.spend(outer.size())) return "";
  return std::ranges::any_of(split_list(outer), [&](Tokens each) { return has(words, name_of(each)); }) ? "" : text;
}

}  // namespace

std::string kernel_name(const Declaration& kernel) {
  return kernel.scope + std::string(kernel.names.empty() ? "" : kernel.names.front());
}

Declarations namesakes(const Declaration& kernel, HostValues& host) {
  Declarations others;
  for (const std::size_t at : host.mentions(kernel.names.front())) {
    if (!host.spend(1)) break;
    const Declaration& other = host.declaration_at(at);
    if (&other != &kernel && other.kind == Declaration::Kind::kernel && other.names == kernel.names)
      others.insert(&other);
  }
  return others;
}

std::vector<HostLaunch> launches_of(const Declaration& kernel, const Outline& outline, HostValues& host) {
  constexpr std::size_t most_launches = 16;
  constexpr std::size_t longest_launch = 400;
  const Tokens code = outline.preprocessed.code;
  std::vector<HostLaunch> launches;
  if (kernel.names.empty() || kernel.parameters.size() + kernel.template_parameters.size() > longest_launch)
    return launches;
  const bool ambiguous = std::ranges::any_of(namesakes(kernel, host),
                                             [&](const Declaration* other) { return other->scope != kernel.scope; });
  for (const std::size_t at : host.mentions(kernel.names.front())) {
    if (launches.size() == most_launches || !host.spend(longest_launch)) break;
    const std::optional<Call> call = call_at(code.subspan(at + 1, std::min(longest_launch, code.size() - at - 1)));
    const bool meant = text_at(code, at - 1) == "::"
                           ? kernel.scope.ends_with(fmt::format("{}::", text_at(code, at - 2)))
                           : !ambiguous || host.declaration_at(at).scope == kernel.scope;
    if (!call || !meant) continue;
    HostLaunch launch = instance_of(kernel, "float", [&](Tokens parameter, std::size_t index) {
      return template_argument(parameter, index, kernel, *call, at, host);
    });
    launch.block = host.value(call->block, at);
    if (launch.block && std::min({launch.block->x, launch.block->y, launch.block->z}) < 1) launch.block.reset();
    launches.push_back(std::move(launch));
  }
  return launches;
}

std::string cast_to_overload(const Declaration& kernel, const std::string& instance) {
  const std::vector<CppToken> tokens =
      cpp_tokens(std::string_view(instance).substr(instance.find('<') + 1, instance.size() - instance.find('<') - 2));
  const std::vector<Tokens> arguments = split_list(tokens);
  const std::vector<Tokens> parameters = split_list(kernel.template_parameters);
  std::map<std::string_view, std::string_view> bound;
  for (std::size_t i = 0; i < std::min(arguments.size(), parameters.size()); ++i)
    bound[name_of(parameters[i])] = text_of(arguments[i]);
  std::vector<std::string> types;
  for (const Tokens parameter : split_list(kernel.parameters)) {
    std::string& type = types.emplace_back();
    const Tokens declared = split_outside_brackets(parameter, "=").front();
    for (const CppToken& token : declared)
      type.append(bound.contains(token.text) ? bound[token.text] : token.text).append(" ");
  }
  return fmt::format("(void (*)({})){}", fmt::join(types, ", "), instance);
}

std::string guessed_instance(const Declaration& kernel, std::string_view type) {
  return instance_of(kernel, type, [](Tokens, std::size_t) { return std::string(); }).name;
}

}  // namespace gridscope
