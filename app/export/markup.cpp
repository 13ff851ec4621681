#include "app/export/markup.hpp"

#include <utf8.h>
#include <cereal/external/base64.hpp>

#include "app/draw/unicode.hpp"

namespace gridscope {

std::string markup_text(std::string_view text) {
  std::string result;
  const std::string valid = valid_utf8(text);
  for (auto next = valid.begin(); next != valid.end();) {
    const auto start = next;
    const char32_t code = utf8::unchecked::next(next);
    const bool forbidden = (code < ' ' && code != '\n' && code != '\t') || code == 0xfffe || code == 0xffff;
    result += code == '&'   ? "&amp;"
              : code == '<' ? "&lt;"
              : code == '>' ? "&gt;"
              : forbidden   ? " "
                            : std::string_view(start, next);
  }
  return result;
}

std::string attribute_text(std::string_view text) {
  std::string result;
  for (const char each : markup_text(text)) each == '"' ? result += "&quot;" : result += each;
  return result;
}

std::string base64_of(std::string_view bytes) {
  return cereal::base64::encode(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace gridscope
