#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <exception>
#include <stdexcept>
#include <utility>

namespace gridscope {

/// The blame names the part of the user's choice that is at fault, so that the window can mark it.
enum class Blame : std::uint8_t { nothing, data, block, grid };

/// An error says that something could not be done. `what()` is a whole sentence for the user that names the cause.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> sentence, Args&&... args)
      : Error(Blame::nothing, sentence, std::forward<Args>(args)...) {}

  template <class... Args>
  Error(Blame blame, fmt::format_string<Args...> sentence, Args&&... args)
      : std::runtime_error(fmt::format(sentence, std::forward<Args>(args)...)), blame_(blame) {}

  Blame blame() const { return blame_; }

 private:
  Blame blame_;
};

/// Work throws this when its stop token has been triggered.
struct Cancelled : std::exception {};

}  // namespace gridscope
