#include "app/platform/demangle.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace gridscope {

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : symbol;
}

}  // namespace gridscope
