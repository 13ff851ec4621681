#include <numeric>

#include "app/base/archive.hpp"
#include "app/source/syntax.hpp"

namespace gridscope {

std::string serialised(const Syntax& syntax) { return archived(syntax); }

Syntax deserialised_syntax(const std::string& bytes) {
  auto syntax = unarchived<Syntax>(bytes);
  syntax.by_start.resize(syntax.nodes.size());
  std::iota(syntax.by_start.begin(), syntax.by_start.end(), 0);
  std::ranges::sort(syntax.by_start, {}, [&](std::uint32_t node) { return syntax.nodes[node].range.begin; });
  return syntax;
}

}  // namespace gridscope
