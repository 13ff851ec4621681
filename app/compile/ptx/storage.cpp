#include "app/compile/ptx/storage.hpp"

#include <fmt/format.h>

#include <cstring>

#include "app/base/error.hpp"
#include "app/base/limits.hpp"
#include "app/base/words.hpp"
#include "app/compile/ptx/calls.hpp"
#include "app/platform/demangle.hpp"
#include "app/program/opcodes.hpp"

namespace gridscope {
namespace {

/// These limits are CUDA's.
constexpr Count most_local_bytes = Count{512} << 10;
constexpr Count most_argument_bytes = 32'764;

/// Initial values are limited because every cached program holds its own.
constexpr Count most_initialised_bytes = Count{64} << 20;

/// Makes room at the end of `used` bytes, and returns where.
Count append(Count& used, const ptx::Declaration& declaration) {
  const Count offset = ceil_div(used, declaration.alignment) * declaration.alignment;
  used = offset + declaration.bytes();
  return offset;
}

record::Space space_of(const ptx::Declaration& declaration) {
  if (declaration.space == "shared") return record::Space::shared;
  if (declaration.space == "array") return record::Space::local;
  // The compiler's own tables are not the user's memory traffic.
  return declaration.space == "const" || is_compilers_own(declaration.name) ? record::Space::constant
                                                                            : record::Space::global;
}

}  // namespace

bool is_compilers_own(std::string_view symbol) {
  return symbol.find('$') != std::string_view::npos ||
         std::ranges::any_of(
             std::array{"_ZTV", "__cudart_", "__unnamed_", "__nv_", "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"},
             [&](std::string_view prefix) { return symbol.starts_with(prefix); });
}

Place Storage::new_register(int bits) {
  // PTX allows few instructions on a register of 8 bits, and all of them on a wider one too.
  code_.register_bits.push_back(bits == 8 ? 16 : bits);
  return {Place::Kind::reg, code_.register_bits.size() - 1};
}

Place Storage::new_argument(const ptx::Declaration& declaration) {
  code_.argument_offsets.push_back(append(code_.argument_bytes, declaration));
  if (code_.argument_bytes > most_argument_bytes) {
    throw Error("The kernel's parameters take over {}, which is all that CUDA allows.",
                counted(most_argument_bytes, "byte"));
  }
  return {Place::Kind::argument, static_cast<std::uint64_t>(code_.argument_offsets.back())};
}

Place Storage::new_variable(const ptx::Declaration& declaration, int line) {
  if (declaration.space == "reg" || (declaration.space == "param" && !declaration.is_array)) {
    return new_register(declaration.type.bits);
  }
  if (declaration.space != "param" && declaration.space != "local") return symbol(declaration, line);
  const Count offset = append(frame_bytes_, declaration);
  if (frame_bytes_ > most_local_bytes) {
    throw Error("Each thread needs {} of local memory, and CUDA allows {}.", counted(frame_bytes_, "byte"),
                grouped(most_local_bytes));
  }
  largest_frame_ = std::max(largest_frame_, frame_bytes_);
  return {Place::Kind::address, record::address_of(record::frame_region) + offset};
}

std::optional<Place> Storage::module_variable(const std::string& name, int line) {
  const auto found = std::ranges::find(module_.variables, name, &ptx::Declaration::name);
  if (found != module_.variables.end()) return symbol(*found, line);
  // An abstract class has this in its table, in place of a function.
  const std::optional<std::uint64_t> function =
      name == "__cxa_pure_virtual" ? 0 : ptx::address_of_function(module_, name);
  return function ? std::optional(Place{Place::Kind::address, *function}) : std::nullopt;
}

Place Storage::symbol(const ptx::Declaration& declaration, int line) {
  // Every `extern __shared__` array is the same memory.
  const ptx::Declaration* key = declaration.length == 0 ? nullptr : &declaration;
  if (const auto known = symbols_.find(key); known != symbols_.end()) return known->second;
  const auto region = static_cast<record::Region>(record::first_symbol_region + symbols_.size());
  if (region >= record::heap_region) throw_unsupported(fmt::format("over {} static arrays", symbols_.size()), 0);
  const Place place{Place::Kind::address, record::address_of(region)};
  symbols_.emplace(key, place);

  Symbol symbol{declaration.name, region, space_of(declaration), declaration.bytes()};
  if (declaration.space == "const") constant_bytes_ += symbol.bytes;
  if (constant_bytes_ > max_constant_bytes) {
    throw Error("The kernel uses {} of constant memory, and CUDA allows {}.", counted(constant_bytes_, "byte"),
                grouped(max_constant_bytes));
  }
  const int width = declaration.type.bytes();
  if (!declaration.initial.empty()) {
    initialised_bytes_ += symbol.bytes;
    if (initialised_bytes_ > most_initialised_bytes) {
      throw_unsupported(fmt::format("over {} of initialised variables", counted(most_initialised_bytes, "byte")), line);
    }
    symbol.initial.resize(symbol.bytes);
  }
  for (Count i = 0; i < std::min(std::ssize(declaration.initial), declaration.length); ++i) {
    const ptx::Operand& item = declaration.initial[i];
    const std::optional<Place> pointee = item.name.empty() ? Place{} : module_variable(item.name, line);
    if (!pointee) throw_missing_function(demangled(item.name), line);
    const std::uint64_t bits = item.bits_at(pointee->value);
    std::memcpy(&symbol.initial[i * width], &bits, width);
  }
  code_.symbols.push_back(std::move(symbol));
  return place;
}

std::uint64_t Storage::grid_workspace() {
  has_grid_workspace_ = true;
  return record::address_of(record::grid_region);
}

void Storage::finish() {
  constexpr Count workspace_bytes = 8;
  if (has_grid_workspace_)
    code_.symbols.push_back({"the grid's barrier", record::grid_region, record::Space::global, workspace_bytes});
  if (largest_frame_ == 0) return;
  code_.symbols.push_back({"local memory", record::frame_region, record::Space::local, largest_frame_});
}

}  // namespace gridscope
