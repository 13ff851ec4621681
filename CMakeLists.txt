cmake_minimum_required(VERSION 3.25)
project(gridscope VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(BUILD_TESTING "Build the tests and benchmarks" ON)

set(GRIDSCOPE_HOST_COMPILER "${CMAKE_CXX_COMPILER}" CACHE FILEPATH "The compiler that nvcc builds host code with")

include(third_party/dependencies.cmake)

# Without contraction the CPU engine rounds each operation as the PTX says, whatever processor it is built for.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers
                    -ffp-contract=off)
# GCC reports this falsely for strings inside nested aggregates.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
include_directories("${PROJECT_SOURCE_DIR}")

# The build tree is laid out like an installation, so the programs find their files the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(GRIDSCOPE_HELPERS libexec/gridscope)
set(GRIDSCOPE_HELPER_PROGRAMS gridscope-window gridscope-parse gridscope-compile gridscope-confine)
set(GRIDSCOPE_RESOURCES share/gridscope)

include(cmake/targets.cmake)
include(assets/resources.cmake)
add_subdirectory(app)
include(page/settings.cmake)
include(packaging/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
