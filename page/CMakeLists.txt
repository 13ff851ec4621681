# The live page's runtime: the CPU engine and the figures compiled by Emscripten, the page's script and the fonts, as one
# file. page/build configures this project with the settings that the main build has found.
cmake_minimum_required(VERSION 3.25)
project(gridscope-page LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)
include("${root}/cmake/join_by_folder.cmake")

set(folders base program trace engine launch analysis figure page pipeline/trials scene/edit)
list(TRANSFORM folders REPLACE "(.+)" "${root}/app/\\1/*.cpp")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders} browser/*.cpp)
file(GLOB more CONFIGURE_DEPENDS "${root}/app/source/*.cpp" "${root}/app/scene/*.cpp" "${root}/app/draw/*.cpp")
foreach(file data/dataset data/csv scene/files/lessons scene/files/command_line
             export/svg export/surface export/cell_shapes export/formats export/markup
             pipeline/runner pipeline/view_analyser pipeline/launch_shelf pipeline/live/page_limits)
  list(APPEND more "${root}/app/${file}.cpp")
endforeach()
list(APPEND sources ${more})
list(FILTER sources EXCLUDE REGEX "/app/(engine/gpu/cuda_device|draw/fonts|draw/typeface|source/serialisation)\\.cpp$")

add_executable(engine ${sources})
gridscope_join_by_folder(engine "${root}")
set_source_files_properties("${root}/app/engine/cpu/instructions/vectors.cpp" PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O2;-include;${PROJECT_SOURCE_DIR}/browser/prelude.hpp")
target_precompile_headers(engine PRIVATE browser/prelude.hpp "${root}/cmake/figure_headers.hpp")
target_include_directories(engine PRIVATE "${root}")
# A library that names its own file in a message would put a path of the builder's machine into every page.
list(TRANSFORM GRIDSCOPE_HEADERS REPLACE "(.+)" "-idirafter\\1;-fmacro-prefix-map=\\1=")
target_compile_definitions(engine PRIVATE NDEBUG FMT_HEADER_ONLY HWY_COMPILE_ONLY_STATIC)
# With MEMORY64=2, types have the sizes that they have natively, and the result is plain 32-bit WebAssembly all the same.
# The pinned Binaryen cannot make that change to vector instructions, so Highway emulates them.
set(target -sMEMORY64=2 -fwasm-exceptions -Os)
target_compile_options(engine PRIVATE ${target} ${GRIDSCOPE_HEADERS} -fexperimental-library -ffp-contract=off -Wall -Werror)
target_link_options(engine PRIVATE ${target} -Wno-version-check -lembind -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker -sFILESYSTEM=0
  -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=8MB -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile)

file(GLOB scripts CONFIGURE_DEPENDS web/*.ts)
set(packed engine.wasm.gz)
add_custom_command(OUTPUT engine.wasm.gz DEPENDS engine COMMAND gzip -9 --no-name <engine.wasm >engine.wasm.gz)
foreach(font IN LISTS GRIDSCOPE_FONTS)
  cmake_path(GET font FILENAME name)
  add_custom_command(OUTPUT ${name}.gz DEPENDS "${font}" COMMAND gzip -9 --no-name < "${font}" > ${name}.gz)
  list(APPEND packed ${name}.gz)
endforeach()
set(bundle "${CMAKE_COMMAND}" -E env "NODE_PATH=${PROJECT_BINARY_DIR}" esbuild --bundle --minify --target=es2022 --log-level=error)
add_custom_command(OUTPUT "${GRIDSCOPE_RUNTIME}" DEPENDS engine ${packed} ${scripts} VERBATIM
  COMMAND ${bundle} "${PROJECT_SOURCE_DIR}/web/worker.ts" --outfile=worker.txt
  COMMAND ${bundle} "${PROJECT_SOURCE_DIR}/web/main.ts" --loader:.gz=base64 "--outfile=${GRIDSCOPE_RUNTIME}")
add_custom_target(runtime ALL DEPENDS "${GRIDSCOPE_RUNTIME}")
