#pragma once

#include "app/program/compiler.hpp"
#include "app/scene/document.hpp"

namespace gridscope {

/// Returns the document with each exercise's reference compiled, and without its source.
Document without_solutions(Document document, Compiler& compiler, const std::stop_token& stop = {});

/// Returns what students get of the scene's exercise: its task, hints and starter, and enough to mark an attempt.
Document handout_of(const Scene& attempt, Compiler& compiler, const std::stop_token& stop = {});

}  // namespace gridscope
