#pragma once

// A whole program has a module of device code for each of its .cu files.

#include <deque>

#include "app/host/device/allocations.hpp"
#include "app/host/process/host_code.hpp"
#include "app/program/program.hpp"

namespace gridscope {

struct HostKernel {
  std::size_t module = 0;
  std::string symbol;
  /// The remaining members are set when the kernel is first used.
  std::shared_ptr<const Program> program;
  /// The kernel is defined in this file.
  std::filesystem::path file;
  /// The file is not one of the user's, as with the kernels of Thrust.
  bool in_library = false;
  /// See `MemoryUse`.
  bool expects_host = false;
  std::vector<Count> parameter_bytes;
  /// `__launch_bounds__` allows a block this many threads. It is 0 for a kernel without bounds.
  Count most_threads = 0;
};

class Modules {
 public:
  Modules(const Sources& sources, const HostCode& code, HostProcess& process, Allocations& allocations)
      : files_(sources), code_(code), process_(process), allocations_(allocations) {}

  /// Takes nvcc's description of a fat binary. Returns the module's number.
  std::size_t add_module(Address wrapper);
  void add_kernel(std::size_t module, Address function, std::string symbol);
  /// `shadow` is the address by which host code names it; a managed variable is named by its own.
  Allocation& add_variable(std::size_t module, const std::string& symbol, std::optional<Address> shadow);

  /// Reads the kernel on first use. Returns null for an address that is no kernel.
  const HostKernel* kernel_at(Address function);
  /// Returns null for an address that names no variable.
  Allocation* variable_at(Address shadow);
  Allocation& variable(std::size_t module, const std::string& symbol, MemoryKind kind = MemoryKind::device);
  /// Gives each variable its first value again.
  void reset_variables();

 private:
  struct Module {
    std::string ptx;
    /// A reading keeps the lines of one source file, whose path is the key.
    std::map<std::string, ptx::Module> readings;
    std::unique_ptr<DebugInfo> debug;
    std::map<std::string, Allocation*> variables;

    const ptx::Module& reading(const std::string& file = "");
  };

  void initialise(std::size_t module, const std::string& symbol);

  ParsedFiles files_;
  const HostCode& code_;
  HostProcess& process_;
  Allocations& allocations_;
  std::deque<Module> modules_;
  std::map<Address, HostKernel> kernels_;
  std::map<Address, Allocation*> shadows_;
};

/// Returns `negate<int>` for the symbol of `void negate<int>(int*, int)`.
std::string kernel_name(const std::string& symbol);

}  // namespace gridscope
