#pragma once

#include <stop_token>

#include "app/compile/debug/debug_info.hpp"
#include "app/program/program.hpp"

namespace gridscope {

/// `kernel` may be empty if the source has only one.
Program compile_program(std::string_view source, std::string_view kernel = "", const std::stop_token& stop = {});

/// Reads a program from PTX, by its name or its symbol. Without debug information the program has no names and no
/// probes.
Program program_from_ptx(std::string_view ptx, std::string_view source, std::string_view kernel);

/// Makes a program of the kernel `symbol` of a module that has been read.
Program program_in(const ptx::Module& module, const DebugInfo& debug, const std::string& symbol, std::string name,
                   std::shared_ptr<const Syntax> syntax);

}  // namespace gridscope
