#pragma once

#include "app/program/program.hpp"

namespace gridscope {

/// Fills in the text of the program's conditions and initialisers. Debug information gives only lines, so a text is
/// left empty where a line allows more than one reading.
void quote_source(Program& program);

}  // namespace gridscope
