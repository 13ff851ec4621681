#include "app/host/device/modules.hpp"

#include "app/compile/compile_program.hpp"
#include "app/compile/ptx/calls.hpp"
#include "app/platform/demangle.hpp"

namespace gridscope {
namespace {

/// Both the wrapper and the fat binary's header have what is needed of them in their second word.
runtime::Word second_word(HostProcess& process, Address address) {
  runtime::Word word = 0;
  process.read(address + sizeof word, std::as_writable_bytes(std::span(&word, 1)));
  return word;
}

const ptx::Declaration& declaration_of(const ptx::Module& module, const std::string& symbol) {
  const auto found = std::ranges::find(module.variables, symbol, &ptx::Declaration::name);
  if (found == module.variables.end())
    throw Error("{} is defined in another file. gridscope does not link device code.", demangled(symbol));
  return *found;
}

}  // namespace

std::string kernel_name(const std::string& symbol) {
  std::string name = demangled(symbol);
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(unnamed)) != std::string::npos;) name.erase(at, unnamed.size());
  if (name.starts_with("void ")) name.erase(0, name.find(' ') + 1);
  for (int depth = 0; name.ends_with(')') || depth > 0; name.pop_back())
    depth += name.back() == ')' ? 1 : name.back() == '(' ? -1 : 0;
  return name;
}

const ptx::Module& Modules::Module::reading(const std::string& file) {
  const auto known = readings.find(file);
  if (known != readings.end()) return known->second;
  return readings[file] = ptx::read_module(ptx, file);
}

std::size_t Modules::add_module(Address wrapper) {
  constexpr Count header_bytes = 16;
  const Address binary = second_word(process_, wrapper);
  constexpr runtime::Word most_bytes = runtime::Word{1} << 28;
  const runtime::Word size = second_word(process_, binary);
  if (size > most_bytes) throw Error("The program has more than 256 MiB of device code.");
  std::string bytes(size, '\0');
  process_.read(binary + header_bytes, std::as_writable_bytes(std::span(bytes)));
  const std::size_t start = std::min(bytes.find("\n.version"), bytes.size());
  modules_.push_back({.ptx = bytes.substr(start, bytes.find('\0', start) - start)});
  return modules_.size() - 1;
}

void Modules::add_kernel(std::size_t module, Address function, std::string symbol) {
  kernels_[function] = {.module = module, .symbol = std::move(symbol)};
}

Allocation& Modules::add_variable(std::size_t module, const std::string& symbol, std::optional<Address> shadow) {
  Allocation& allocation = variable(module, symbol, shadow ? MemoryKind::device : MemoryKind::managed);
  shadows_[shadow.value_or(allocation.address)] = &allocation;
  return allocation;
}

const HostKernel* Modules::kernel_at(Address function) {
  const auto found = kernels_.find(function);
  if (found == kernels_.end()) return nullptr;
  HostKernel& kernel = found->second;
  if (kernel.program) return &kernel;
  Module& module = modules_.at(kernel.module);
  const std::vector<ptx::Function>& functions = module.reading().functions;
  const auto entry = std::ranges::find(functions, kernel.symbol, &ptx::Function::name);
  if (entry == functions.end()) throw Error("The compiler made no code for {}.", kernel_name(kernel.symbol));
  const std::filesystem::path own = code_.users_file(entry->file);
  kernel.file = own.empty() ? std::filesystem::path(entry->file) : own;
  kernel.in_library = own.empty();
  kernel.most_threads = entry->most_threads;
  for (const ptx::Declaration& parameter : entry->parameters) kernel.parameter_bytes.push_back(parameter.bytes());
  if (!module.debug) module.debug = std::make_unique<DebugInfo>(read_debug_info(module.reading()));
  kernel.program = std::make_shared<const Program>(program_in(module.reading(entry->file), *module.debug, kernel.symbol,
                                                              kernel_name(kernel.symbol), files_.of(kernel.file)));
  kernel.expects_host =
      std::ranges::any_of(kernel.program->code.instructions, [](const Instruction& each) { return each.has("sys"); });
  return &kernel;
}

Allocation* Modules::variable_at(Address shadow) {
  const auto found = shadows_.find(shadow);
  return found == shadows_.end() ? nullptr : found->second;
}

Allocation& Modules::variable(std::size_t module, const std::string& symbol, MemoryKind kind) {
  Allocation*& allocation = modules_.at(module).variables[symbol];
  if (allocation != nullptr) return *allocation;
  const Count bytes = declaration_of(modules_[module].reading(), symbol).bytes();
  allocation = allocations_.add({.kind = kind, .bytes = bytes, .name = demangled(symbol), .is_variable = true});
  if (allocation == nullptr) throw Error("The device has no room for {}.", demangled(symbol));
  initialise(module, symbol);
  return *allocation;
}

void Modules::reset_variables() {
  for (std::size_t module = 0; module < modules_.size(); ++module) {
    for (const auto& [symbol, allocation] : modules_[module].variables) {
      in_parts({0, allocation->bytes}, [&, start = allocation->address](Count offset, std::span<std::byte> zeros) {
        allocations_.write(start + offset, zeros);
      });
      initialise(module, symbol);
    }
  }
}

void Modules::initialise(std::size_t module, const std::string& symbol) {
  const ptx::Module& reading = modules_[module].reading();
  const ptx::Declaration& declaration = declaration_of(reading, symbol);
  std::vector<std::byte> bytes;
  for (const ptx::Operand& item : declaration.initial) {
    const bool is_variable = std::ranges::count(reading.variables, item.name, &ptx::Declaration::name) > 0;
    const std::uint64_t bits = item.bits_at(is_variable ? variable(module, item.name).address
                                                        : ptx::address_of_function(reading, item.name).value_or(0));
    std::ranges::copy(std::as_bytes(std::span(&bits, 1)).first(declaration.type.bytes()), std::back_inserter(bytes));
  }
  allocations_.write(modules_[module].variables[symbol]->address, bytes);
}

}  // namespace gridscope
