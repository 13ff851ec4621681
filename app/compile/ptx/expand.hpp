#pragma once

#include "app/program/code.hpp"

namespace gridscope {

/// Restates compound instructions as plain ones, which compute one register from their operands alone. Neither engine
/// then needs a carry flag, which a call of the recorder would lose, or knows of addresses being made up.
void expand(Code& code);

}  // namespace gridscope
