#pragma once

#include <string>
#include <vector>

namespace gridscope {

/// Returns the texts as the system takes a program's arguments or variables: as pointers, with a null at the end.
inline std::vector<char*> word_list(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

}  // namespace gridscope
