#include "app/compile/compile_program.hpp"

#include <algorithm>

#include "app/base/words.hpp"
#include "app/compile/debug/symbol_types.hpp"
#include "app/compile/own_headers.hpp"
#include "app/compile/parse_source.hpp"
#include "app/compile/ptx/listing.hpp"
#include "app/compile/ptx/local_arrays.hpp"
#include "app/compile/ptx/lower.hpp"
#include "app/compile/ptx/marking.hpp"
#include "app/compile/ptx/probes.hpp"
#include "app/compile/roles.hpp"
#include "app/compile/source_text.hpp"
#include "app/source/pasted_text.hpp"

namespace gridscope {
namespace {

std::vector<std::string> names_of(const std::vector<KernelEntry>& kernels) {
  std::vector<std::string> names;
  std::ranges::transform(kernels, std::back_inserter(names), &KernelEntry::name);
  return names;
}

/// A template goes by its name with or without arguments.
const KernelEntry& choose_kernel(const std::vector<KernelEntry>& kernels, std::string_view wanted) {
  if (kernels.empty()) throw CompileError("The source has no __global__ function.");
  if (wanted.empty() && kernels.size() == 1) return kernels.front();
  for (const std::string_view end : {"", "<("}) {
    for (const KernelEntry& kernel : kernels) {
      const std::string name = without_spaces(kernel.name);
      if (name.substr(0, name.find_first_of(end)) == without_spaces(wanted)) return kernel;
    }
  }
  const std::vector<std::string> names = names_of(kernels);
  NoSuchKernel error =
      wanted.empty() ? NoSuchKernel("The source has several kernels. Choose {} with --kernel.", listed(names, "or"))
                     : NoSuchKernel("There is no kernel called '{}'. The source has {}.", wanted, listed(names));
  error.kernels = names;
  throw NoSuchKernel(std::move(error));
}

Program program_of(ptx::Module& module, const DebugInfo& debug, const KernelEntry& kernel,
                   std::shared_ptr<const Syntax> syntax) {
  const auto entry = std::ranges::find(module.functions, kernel.symbol, &ptx::Function::name);
  if (entry == module.functions.end()) throw CompileError("The compiler made no code for {}.", kernel.name);
  Program program{.name = kernel.name, .source = syntax->text, .syntax = std::move(syntax), .host_block = kernel.block};
  const auto described = debug.functions.find(entry->name);
  const DebugFunction names = described == debug.functions.end() ? DebugFunction() : described->second;
  probe_conditions(module, *entry, program);
  probe_variables(*entry, names.variables, program);
  separate_local_arrays(module, debug);
  program.code = lower(module, *entry);
  for (std::size_t i = 0; i < std::min(names.parameters.size(), entry->parameters.size()); ++i) {
    for (Parameter member : names.parameters[i]) {
      if (member.offset + member.type.bytes() > entry->parameters[i].bytes()) continue;
      member.offset += program.code.argument_offsets[i];
      program.parameters.push_back(std::move(member));
    }
  }
  describe_symbols(debug, names, program);
  join_vector_parts(program);
  find_roles(program);
  quote_source(program);
  return program;
}

}  // namespace

Program compile_program(std::string_view source, std::string_view kernel, const std::stop_token& stop) {
  const Cleaned cleaned = cleaned_source(source);
  Compiled compiled = compile_with_headers(cleaned.text, kernel, stop);
  const KernelEntry& chosen = choose_kernel(compiled.kernels, kernel);
  if (chosen.symbol.empty() && !compiled.warnings.empty()) throw compile_error(compiled.warnings, cleaned.text);
  ptx::Module module = ptx::read_module(compiled.ptx);
  const DebugInfo debug = read_debug_info(module);
  Program program = program_of(module, debug, chosen, compiled.syntax);
  program.kernels = names_of(compiled.kernels);
  program.listing = ptx_listing(compiled.ptx, chosen.symbol);
  program.warnings = std::move(compiled.warnings);
  program.replaced = cleaned.note;
  program.input = std::move(compiled.input);
  program.symbol = chosen.symbol;
  return program;
}

Program program_from_ptx(std::string_view ptx, std::string_view source, std::string_view kernel) {
  ptx::Module module = ptx::read_module(ptx);
  DebugInfo debug = read_debug_info(module);
  std::vector<KernelEntry> kernels;
  for (const ptx::Function& function : module.functions) {
    const std::string& name = debug.functions[function.name].name;
    if (function.is_kernel) kernels.push_back({name.empty() ? function.name : name, function.name});
  }
  const auto by_symbol = std::ranges::find(kernels, kernel, &KernelEntry::symbol);
  return program_of(module, debug, by_symbol != kernels.end() ? *by_symbol : choose_kernel(kernels, kernel),
                    source.empty() ? std::make_shared<const Syntax>() : parse_source(source));
}

Program program_in(const ptx::Module& module, const DebugInfo& debug, const std::string& symbol, std::string name,
                   std::shared_ptr<const Syntax> syntax) {
  ptx::Module probed{module.variables, module.functions, module.pointed_to};
  Program program = program_of(probed, debug, {std::move(name), symbol}, std::move(syntax));
  program.symbol = symbol;
  return program;
}

}  // namespace gridscope
