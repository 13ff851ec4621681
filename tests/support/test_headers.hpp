#pragma once

// These headers are compiled once for all tests.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/pipeline/runner.hpp"
#include "cmake/figure_headers.hpp"
