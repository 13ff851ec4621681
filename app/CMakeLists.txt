# Each folder is a library, listed in the order in which data flows, and uses only those above it.
function(gridscope_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  add_library(gridscope_${name} STATIC ${sources})
  target_link_libraries(gridscope_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set(layers ${layers} ${name} PARENT_SCOPE)
endfunction()

# This one goes into users' programs, not into gridscope.
gridscope_library(runtime PRIVATE CUDA::toolkit)
target_compile_options(gridscope_runtime PRIVATE -fno-exceptions -fno-sanitize=all -fno-builtin -g0 -O2)
set_target_properties(gridscope_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${GRIDSCOPE_HELPERS}")

gridscope_library(base PUBLIC fmt::fmt Threads::Threads PRIVATE utf8cpp::utf8cpp)
gridscope_library(platform PUBLIC gridscope_base PRIVATE reproc++ utf8cpp::utf8cpp ${CMAKE_DL_LIBS})
gridscope_library(scene PUBLIC gridscope_platform PRIVATE tomlplusplus::tomlplusplus ZLIB::ZLIB)
gridscope_library(compile PUBLIC gridscope_platform PRIVATE dwarf::dwarf)
gridscope_library(trace PUBLIC gridscope_compile)
gridscope_library(engine PUBLIC gridscope_trace PRIVATE CUDA::toolkit hwy::hwy)
gridscope_library(launch PUBLIC gridscope_scene gridscope_engine)
gridscope_library(analysis PUBLIC gridscope_launch PRIVATE CUDA::toolkit)
gridscope_library(figure PUBLIC gridscope_analysis PRIVATE Freetype::Freetype utf8cpp::utf8cpp)
gridscope_library(export PUBLIC gridscope_figure
  PRIVATE cairo::cairo Freetype::Freetype ZLIB::ZLIB EXPAT::EXPAT utf8cpp::utf8cpp)
gridscope_library(pipeline PUBLIC gridscope_export)
# Of CUDA's own runtime, only the names and the descriptions of its errors are used.
gridscope_library(host PUBLIC gridscope_pipeline PRIVATE dwarf::dwarf CUDA::cudart_static)
gridscope_library(cli PUBLIC gridscope_host PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# SDL 3 goes ahead of ImGui, which brings SDL 2 and its functions of the same names.
gridscope_library(ui PUBLIC gridscope_host PRIVATE SDL3::SDL3 imgui::imgui glfw glad::glad nlohmann_json::nlohmann_json)
set_source_files_properties(cli/options.cpp PROPERTIES COMPILE_DEFINITIONS GRIDSCOPE_VERSION="${PROJECT_VERSION}")

set_source_files_properties(host/toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
  "GRIDSCOPE_NVCC=\"${CUDAToolkit_NVCC_EXECUTABLE}\";GRIDSCOPE_HOST_COMPILER=\"${CMAKE_CXX_COMPILER}\"")

add_executable(gridscope cli/main.cpp)
target_link_libraries(gridscope PRIVATE gridscope_cli)

# The window is a program of its own, so that the commands start on a machine with no OpenGL.
add_executable(gridscope-window ui/main.cpp)
target_link_libraries(gridscope-window PRIVATE gridscope_ui gridscope_cli)

# So is the compiler, so that no source can crash or stall its caller.
add_executable(gridscope-compile compile/main.cpp)
target_link_libraries(gridscope-compile PRIVATE gridscope_platform CUDA::nvrtc)
# This check of UBSan's opens a pipe, and the compiler can open nothing.
target_compile_options(gridscope-compile PRIVATE -fno-sanitize=vptr)

set_target_properties(gridscope-window gridscope-compile PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${GRIDSCOPE_HELPERS}")
add_dependencies(gridscope gridscope-window gridscope-compile gridscope_runtime gridscope-resources)

file(GLOB_RECURSE all_files CONFIGURE_DEPENDS *.?pp)
list(JOIN layers "," order)
add_custom_command(OUTPUT layers.checked DEPENDS layers.cmake ${all_files} VERBATIM COMMENT "Checking the includes"
  COMMAND "${CMAKE_COMMAND}" -DLAYERS=${order} -P "${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake"
  COMMAND "${CMAKE_COMMAND}" -E touch layers.checked)
add_custom_target(gridscope-layers DEPENDS layers.checked)
add_dependencies(gridscope gridscope-layers)

# The system's own libstdc++ may be too old for these programs, and one shipped with them too old for its OpenGL driver.
foreach(program gridscope gridscope-window gridscope-compile)
  target_link_options(${program} PRIVATE -static-libstdc++)
endforeach()
