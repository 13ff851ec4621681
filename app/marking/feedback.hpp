// These functions write marks for people: a table, and web pages.
#pragma once

#include "app/marking/submissions.hpp"

namespace gridscope {

/// A name that a spreadsheet would take for a formula gets an apostrophe in front.
std::string marks_as_csv(const std::vector<MarkedSubmission>& marked);

/// Returns a name for each submission's folder of feedback. No two are alike, and none leads to another place.
std::vector<std::string> feedback_folders(const std::vector<MarkedSubmission>& marked);

/// A student's page has the student's own code and nothing of another's, or of the reference's.
std::string student_page(const Exercise& exercise, const MarkedSubmission& marked);
/// The lecturer's page groups like mistakes, with a picture of each, and links to the students' pages.
std::string lecturer_page(const Exercise& exercise, const std::vector<MarkedSubmission>& marked);

}  // namespace gridscope
