# Each library may include and link only what it names, directly or through those.

gridscope_library(platform/runtime PRIVATE CUDA::toolkit)
gridscope_library(source/parser USES source platform PUBLIC clang::parser)

set(headers standard_headers)
gridscope_library(base PUBLIC fmt::fmt Threads::Threads PRIVATE utf8cpp::utf8cpp)
gridscope_library(platform/process USES platform PRIVATE reproc)
gridscope_library(platform/confine USES platform/process PRIVATE seccomp::seccomp)
gridscope_library(platform/fonts USES base PRIVATE fontconfig::fontconfig)
gridscope_library(platform USES base PRIVATE utf8cpp::utf8cpp ${CMAKE_DL_LIBS})
gridscope_library(source USES base PRIVATE cereal::cereal boost::boost)
gridscope_library(program USES source PRIVATE hwy::hwy)
gridscope_library(data USES program platform PRIVATE png16::png16 turbojpeg::turbojpeg exif::exif boost::boost xtensor::xtensor)
gridscope_library(scene USES data PRIVATE tomlplusplus::tomlplusplus ZLIB::ZLIB utf8cpp::utf8cpp)
gridscope_library(compile USES program platform platform/process PRIVATE dwarf::dwarf utf8cpp::utf8cpp)
gridscope_library(trace USES program platform)
gridscope_library(engine/gpu USES engine PRIVATE CUDA::toolkit)
gridscope_library(engine USES trace PRIVATE hwy::hwy)
gridscope_library(launch USES scene engine)
gridscope_library(analysis USES launch PRIVATE CUDA::toolkit)
gridscope_library(draw USES analysis platform/fonts PRIVATE Freetype::Freetype raqm::raqm utf8cpp::utf8cpp)

set(headers figure_headers)
gridscope_library(figure USES draw)
gridscope_library(export USES figure PRIVATE cairo::cairo Freetype::Freetype ZLIB::ZLIB EXPAT::EXPAT utf8cpp::utf8cpp
  gif::gif cereal::cereal)
gridscope_library(pipeline USES export compile engine/gpu PRIVATE ZLIB::ZLIB cereal::cereal boost::boost)
# This library runs in a browser. It is built here only for the tests and the linter.
gridscope_library(page USES pipeline PUBLIC nlohmann_json::nlohmann_json PRIVATE cereal::cereal boost::boost)
# Of CUDA's own runtime, only the names and the descriptions of its errors are used.
gridscope_library(host USES pipeline INCLUDES platform/runtime PRIVATE dwarf::dwarf CUDA::cudart_static)
gridscope_library(marking USES host)
gridscope_library(cli USES marking PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
gridscope_library(ui/state USES cli)
# SDL 3 goes ahead of ImGui, which brings SDL 2 and its functions of the same names.
gridscope_library(ui USES ui/state PRIVATE SDL3::SDL3 imgui::imgui glfw glad::glad nlohmann_json::nlohmann_json)
gridscope_check_includes()

# Highway includes this file again for each instruction set.
set_source_files_properties(engine/cpu/instructions/vectors.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

target_compile_definitions(gridscope_cli PRIVATE GRIDSCOPE_VERSION="${PROJECT_VERSION}")
list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit_headers)
target_compile_definitions(gridscope_compile PRIVATE GRIDSCOPE_TOOLKIT_HEADERS="${toolkit_headers}")
target_compile_definitions(gridscope_host PRIVATE
  GRIDSCOPE_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}" GRIDSCOPE_HOST_COMPILER="${GRIDSCOPE_HOST_COMPILER}")

# This library goes into users' programs, not into gridscope.
target_compile_options(gridscope_platform_runtime PRIVATE -fno-exceptions -fno-sanitize=all -fno-builtin -g0 -O2)
set_target_properties(gridscope_platform_runtime PROPERTIES
  OUTPUT_NAME gridscope_runtime ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${GRIDSCOPE_HELPERS}")

gridscope_program(gridscope cli/main.cpp LINK gridscope_cli)
# The window is a program of its own, so that the commands start on a machine with no OpenGL.
gridscope_program(gridscope-window ui/main.cpp LINK gridscope_ui)
set(headers standard_headers)
# The parser and the compiler are programs of their own, so that no source can crash or stall their caller.
gridscope_program(gridscope-parse source/parser/main.cpp LINK gridscope_source_parser)
gridscope_program(gridscope-compile compile/nvrtc/main.cpp LINK gridscope_platform CUDA::nvrtc)
# A process can only confine itself, so this one does that and then becomes the compiler or the user's program.
gridscope_program(gridscope-confine platform/confine/main.cpp LINK gridscope_platform_confine)

# Under AddressSanitizer, Clang's inline allocators would poison memory that its prebuilt libraries then use.
target_compile_options(gridscope_source_parser PRIVATE -fno-sanitize=address)
# The parser starts for each edit. With Clang linked in, at a fixed address, that takes a few milliseconds.
target_link_options(gridscope-parse PRIVATE -no-pie LINKER:--gc-sections LINKER:--as-needed)

set_target_properties(${GRIDSCOPE_HELPER_PROGRAMS} PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${GRIDSCOPE_HELPERS}")
add_dependencies(gridscope ${GRIDSCOPE_HELPER_PROGRAMS} gridscope_platform_runtime gridscope-resources gridscope-includes)

# The system's own libstdc++ may be too old for these programs, and one shipped with them too old for its OpenGL driver.
foreach(program gridscope ${GRIDSCOPE_HELPER_PROGRAMS})
  target_link_options(${program} PRIVATE -static-libstdc++)
endforeach()
