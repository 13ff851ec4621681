#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "app/scene/scene.hpp"

namespace gridscope {

/// The exit statuses that scripts rely on.
inline constexpr int exit_ok = 0;
inline constexpr int exit_finding = 1;
inline constexpr int exit_cannot_run = 2;

enum class Command : std::uint8_t { window, check, trace, lessons };

struct Options {
  Command command = Command::window;
  Scene scene;
  EngineChoice engine = EngineChoice::automatic;
  bool json = false;
  bool strict = false;
};

/// Reads the arguments after the program's name. Returns nothing if they asked for help or the version, which it then
/// wrote to `out`. Throws for a mistake.
std::optional<Options> parse_options(std::vector<std::string> arguments, std::ostream& out);

/// Runs `body`, and turns whatever it throws into a sentence on stderr and `exit_cannot_run`.
int exit_status_of(const std::function<int()>& body) noexcept;

}  // namespace gridscope
