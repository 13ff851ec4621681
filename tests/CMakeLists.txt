find_package(GTest CONFIG REQUIRED)
find_package(reproc++ CONFIG REQUIRED)
include(GoogleTest)
find_program(PTXAS ptxas HINTS "${CUDAToolkit_BIN_DIR}" REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(stress/[^/]*|main.cpp|old_driver.cpp)$")
set(headers figure_headers)
add_subdirectory(stress)
add_library(old_driver MODULE faults/old_driver.cpp)
target_link_libraries(old_driver PRIVATE CUDA::toolkit)
set_target_properties(old_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY old_driver)

# This program links all the code that draws a figure, and none of the compiler, the parser, child processes or the GPU
# engine. It fails to build if that code needs any of them.
gridscope_program(gridscope-figure-alone figure/alone/main.cpp LINK gridscope_export)
foreach(library IN ITEMS base platform platform_fonts source program data scene trace engine launch analysis draw figure export)
  target_link_options(gridscope-figure-alone PRIVATE "LINKER:--whole-archive,$<TARGET_FILE:gridscope_${library}>,--no-whole-archive")
endforeach()

add_executable(gridscope-tests ${sources})
target_link_libraries(gridscope-tests PRIVATE
  gridscope_ui_state gridscope_page GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json reproc++ hwy::hwy
  cairo::cairo utf8cpp::utf8cpp ZLIB::ZLIB turbojpeg::turbojpeg gif::gif cereal::cereal boost::boost)
target_compile_definitions(gridscope-tests PRIVATE
  GRIDSCOPE_PTXAS="${PTXAS}" GRIDSCOPE_CMAKE="${CMAKE_COMMAND}" GRIDSCOPE_CPACK="${CMAKE_CPACK_COMMAND}"
  GRIDSCOPE_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
gridscope_join_by_folder(gridscope-tests "${PROJECT_SOURCE_DIR}")
target_precompile_headers(gridscope-tests PRIVATE support/test_headers.hpp)
# The tests' own code is not where their time goes, and it compiles twice as fast this way.
target_compile_options(gridscope-tests PRIVATE -O0)
add_dependencies(gridscope-tests gridscope gridscope-fuzz gridscope-monkey gridscope-mutate old_driver)
gtest_discover_tests(gridscope-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
