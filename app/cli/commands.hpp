#pragma once

#include <ostream>

#include "app/cli/options.hpp"
#include "app/host/file_check.hpp"
#include "app/marking/submissions.hpp"

namespace gridscope {

// Each command returns the exit status.
int check_command(const Options& options, std::ostream& out);
int trace_command(const Options& options, std::ostream& out);
int export_command(const Options& options, std::ostream& out);
int cell_command(const Options& options, std::ostream& out);
int site_command(const Options& options, std::ostream& out);
int menu_command(const Options& options, std::ostream& out);
int lessons_command(const Options& options, std::ostream& out);
int exercises_command(std::ostream& out);
int grade_command(const Options& options, std::ostream& out);
int handout_command(const Options& options);
int doctor_command(std::ostream& out);
int install_compiler_command(std::ostream& out);
/// The standard output is the program's, so the findings go to the standard error.
int run_command(const Options& options);

/// Returns nothing unless the scene's `main` may run.
std::optional<ProgramRequest> request_for(const Options& options);
/// Makes the check, prints its report, and saves the arrays that the options name.
FileCheck reported(const std::function<FileCheck()>& make_check, const Options& options, Runner& runner,
                   std::ostream& out);
int status_of(const FileCheck& check, const Options& options);

void write_text_report(const FileCheck& check, std::ostream& out);
void write_text_report(const ProgramRun& run, std::ostream& out);
void write_json_report(const ProgramRun& run, std::ostream& out);
void write_json_report(const FileCheck& check, std::ostream& out);
void write_json_report(std::span<const MarkedSubmission> marked, std::ostream& out);
/// Returns the `results.json` of Gradescope's autograder.
std::string gradescope_results(std::span<const MarkedSubmission> marked);

}  // namespace gridscope
