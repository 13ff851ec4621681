#include "app/engine/gpu/recorder_text.hpp"

#include <fmt/ranges.h>

#include <regex>

#include "app/base/error.hpp"
#include "app/platform/files.hpp"

namespace gridscope::gpu {
namespace {

std::string body_of(const std::string& module, std::string_view function) {
  const std::size_t start = module.find("\n{\n", module.find(fmt::format(" gridscope_{}(", function)));
  std::string body = module.substr(start, module.find("\n}\n", start) + 3 - start);
  for (const auto& [pattern, replacement] : {
           std::pair{R"(ld\.param\.[ub]64\s+(%\w+), \[\w+_param_(\d+)\])", "mov.b64 $1, %in$2"},
           {R"(ld\.param\.([us]\d+)\s+(%\w+), \[\w+_param_(\d+)\])", "cvt.$1.u64 $2, %in$3"},
           {R"(st\.param\.b64\s+\[func_retval0\+(\d)\])", "mov.b64 %out$1"},
           {R"(\bret;)", "bra $$L__end;"},
           {R"(\$L__)", "$$L#_"},
       }) {
    body = std::regex_replace(body, std::regex(pattern), replacement);
  }
  if (std::regex_search(body, std::regex(R"(_param_\d|func_retval)")))
    throw Error("The recorder's function {} was compiled in a way that gridscope does not know.", function);
  return body + "$L#_end:\n";
}

}  // namespace

RecorderText::RecorderText() : module_(read_file(resource_path("recorder.ptx"))) {}

std::string RecorderText::call(std::string_view function, std::span<const std::string> operands,
                               std::span<const std::string> results) {
  std::string text = "{\n";
  std::vector<std::string> names;
  for (const std::string& operand : operands) {
    names.push_back(fmt::format("p{}", names.size()));
    text += fmt::format(".param .b64 {0};\nst.param.b64 [{0}], {1};\n", names.back(), operand);
  }
  if (!results.empty()) text += results.size() == 1 ? ".param .b64 answer;\n" : ".param .align 8 .b8 answer[16];\n";
  text += fmt::format("call {}gridscope_{}, ({});\n", results.empty() ? "" : "(answer), ", function,
                      fmt::join(names, ", "));
  for (std::size_t i = 0; i < results.size(); ++i)
    text += fmt::format("ld.param.b64 {}, [answer+{}];\n", results[i], 8 * i);
  return text + "}\n";
}

std::string RecorderText::pasted(std::string_view function, std::span<const std::string> operands,
                                 std::span<const std::string> results, int number) const {
  auto body = bodies_.find(function);
  if (body == bodies_.end()) body = bodies_.emplace(function, body_of(module_, function)).first;
  std::string text = fmt::format("{{\n.reg .b64 %in<{}>, %out0, %out8;\n", operands.size());
  for (std::size_t i = 0; i < operands.size(); ++i) text += fmt::format("mov.b64 %in{}, {};\n", i, operands[i]);
  for (const char letter : body->second) letter == '#' ? text += std::to_string(number) : text += letter;
  for (std::size_t i = 0; i < results.size(); ++i) text += fmt::format("mov.b64 {}, %out{};\n", results[i], 8 * i);
  return text + "}\n";
}

}  // namespace gridscope::gpu
