#pragma once

#include <ostream>

#include "app/cli/options.hpp"
#include "app/host/program_run.hpp"

namespace gridscope {

// Each command returns the exit status.
int check_command(const Options& options, std::ostream& out);
int trace_command(const Options& options, std::ostream& out);
int export_command(const Options& options, std::ostream& out);
int lessons_command(const Options& options, std::ostream& out);
int doctor_command(std::ostream& out);
int install_compiler_command(std::ostream& out);
/// The standard output is the program's, so the findings go to the standard error.
int run_command(const Options& options);

void write_text_report(const CheckedLaunch& checked, std::ostream& out);
void write_text_report(const ProgramRun& run, std::ostream& out);
void write_json_report(const ProgramRun& run, std::ostream& out);
void write_json_report(const CheckedLaunch& checked, std::ostream& out);

}  // namespace gridscope
