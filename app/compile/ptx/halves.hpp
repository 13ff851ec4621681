#pragma once

#include "app/program/code.hpp"

namespace gridscope {

/// Does all arithmetic on halves in a wider type, which gives the same results. Afterwards only conversions from and to
/// the wider types and atomic additions have the type `f16`.
void widen_halves(Code& code);

}  // namespace gridscope
