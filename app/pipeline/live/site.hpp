#pragma once

#include "app/scene/files/lessons.hpp"

namespace gridscope {

/// Writes a live page for each lesson, an index with their pictures, and the script that the pages share. Nothing is
/// written unless all pages can be made.
void write_site(const std::vector<Lesson>& lessons, const std::filesystem::path& folder);

}  // namespace gridscope
