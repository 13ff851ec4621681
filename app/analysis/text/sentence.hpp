#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gridscope {

/// A tone says what a piece of text is about. A theme turns it into a colour.
enum class Tone : std::uint8_t { plain, muted, filtered, illegal, unwritten, block, thread, divergent, halo };

struct Phrase {
  std::string text;
  Tone tone = Tone::plain;
};

using Sentence = std::vector<Phrase>;

inline std::string text_of(const Sentence& sentence) {
  std::string text;
  for (const Phrase& phrase : sentence) text += phrase.text;
  return text;
}

}  // namespace gridscope
