#pragma once

// These functions say where the values in a code's registers come from, and where they go.

#include <map>

#include "app/program/code.hpp"

namespace gridscope {

/// For each register, this has the positions of the instructions that write it, in ascending order.
using Writers = std::vector<std::vector<std::size_t>>;
Writers writers_of(const Code& code);

/// Returns, for each of the positions, the registers that may be read from there on before they are written.
std::map<std::size_t, std::vector<Operand>> live_at(const Code& code, const std::vector<std::size_t>& positions);

/// See `Code::is_steered_by_data`.
bool is_steered_by_data(const Code& code);

/// Starts the code with a move for each register that may be read before it is written. So both engines give such a
/// variable the same value, and the race check can follow it.
void add_unset_variables(Code& code);

}  // namespace gridscope
