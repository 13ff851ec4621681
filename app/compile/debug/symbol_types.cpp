#include "app/compile/debug/symbol_types.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/compile/ptx/storage.hpp"
#include "app/platform/demangle.hpp"

namespace gridscope {
namespace {

/// Returns "tile" for the symbol of `transpose(float*)::tile`.
std::string unmangled(const std::string& symbol) {
  const std::string whole = demangled(symbol);
  return whole.substr(whole.rfind(':') + 1);
}

}  // namespace

std::string with_shared_pointers(std::string_view text, const Outline& outline) {
  std::vector<TextEdit> edits;
  for (const auto& [name, end] : outline.shared_variables) {
    if (text[end - 1] == ';')
      edits.push_back(
          {{end, end}, fmt::format(" [[maybe_unused]] decltype(&{0}) {1}{0};", name, shared_pointer_prefix)});
  }
  return edited(text, std::move(edits));
}

void describe_symbols(const DebugInfo& debug, const DebugFunction& kernel, Program& program) {
  std::vector<Declared> known = kernel.shared;
  for (const auto& [symbol, function] : debug.functions) std::ranges::copy(function.shared, std::back_inserter(known));
  std::ranges::copy(debug.variables, std::back_inserter(known));
  for (const Symbol& symbol : program.code.symbols) {
    if (symbol.region == record::frame_region || symbol.region >= record::heap_region || is_compilers_own(symbol.name))
      continue;
    const std::string name = unmangled(symbol.name);
    const auto found = std::ranges::find_if(known, [&](const Declared& each) {
      return each.name == name && (symbol.bytes == 0 || each.shape.size.volume() * each.element.bytes == symbol.bytes);
    });
    (symbol.space == record::Space::local ? program.local_arrays : program.declared)[symbol.region] =
        found != known.end() ? *found : Declared{name, {}, {{symbol.bytes}}};
  }
}

}  // namespace gridscope
