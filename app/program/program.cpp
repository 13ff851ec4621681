#include "app/program/program.hpp"

namespace gridscope {

std::string condition_name(const Condition& condition) {
  return condition.text.empty() ? fmt::format("the condition on line {}", condition.line) : condition.text;
}

}  // namespace gridscope
