#pragma once

// These headers are compiled once for app/figure/ and all that builds on it.

#include "app/analysis/text/explanation.hpp"
#include "app/analysis/text/launch_code.hpp"
#include "app/figure/views.hpp"
#include "app/launch/plan.hpp"
#include "cmake/standard_headers.hpp"
