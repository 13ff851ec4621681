#pragma once

#include <set>
#include <string>

#include "app/host/file_check.hpp"

namespace gridscope::testing {

/// A scene with all its sizes open, as that of a file is.
Scene open_scene_of(std::string source);

/// The verdict on the source's only kernel, without running any host code.
CheckedLaunch verdict_on(std::string source);

/// Returns the first finding of a kind, or an empty one.
Finding finding_of(const CheckedLaunch& checked, FindingKind kind);

/// Returns the kinds of all errors and warnings.
std::set<std::string> mistakes_in(const CheckedLaunch& checked);

Count elements_of(const CheckedLaunch& checked, std::string_view array);
Count scalar_of(const CheckedLaunch& checked, std::string_view parameter);

}  // namespace gridscope::testing
