# How the libraries and programs are declared. Two things keep the build short: the common headers are compiled once,
# and the files of one folder are compiled as one unit. So two files in one folder cannot give different things the same
# name, even in unnamed namespaces.

include("${CMAKE_CURRENT_LIST_DIR}/join_by_folder.cmake")

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
foreach(headers standard_headers figure_headers)
  add_library(gridscope_${headers} OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
  target_link_libraries(gridscope_${headers} PRIVATE fmt::fmt Threads::Threads)
  target_precompile_headers(gridscope_${headers} PRIVATE "${CMAKE_CURRENT_LIST_DIR}/${headers}.hpp")
endforeach()

# gridscope_library(FOLDER [USES folder...] [INCLUDES folder...] [PUBLIC library...] [PRIVATE library...])
# The library has all sources in FOLDER, but for main.cpp and those of an earlier library. INCLUDES names folders whose
# headers it reads without linking them. It is compiled with the precompiled ${headers}, if that is set.
function(gridscope_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;INCLUDES;PUBLIC;PRIVATE")
  string(REPLACE / _ target "gridscope_${folder}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(REMOVE_ITEM sources ${gridscope_sources} "")
  add_library(${target} STATIC ${sources})
  list(TRANSFORM arg_USES REPLACE / _ OUTPUT_VARIABLE used)
  list(TRANSFORM used PREPEND gridscope_)
  target_link_libraries(${target} PUBLIC ${used} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  gridscope_join_by_folder(${target} "${PROJECT_SOURCE_DIR}")
  if(headers)
    target_precompile_headers(${target} REUSE_FROM gridscope_${headers})
  endif()
  set(gridscope_sources ${gridscope_sources} ${sources} PARENT_SCOPE)
  set(gridscope_layers "${gridscope_layers}list(APPEND layers ${folder})\nset(uses_${folder} ${arg_USES} ${arg_INCLUDES})\n"
      PARENT_SCOPE)
endfunction()

# gridscope_program(NAME SOURCE... LINK library...)
function(gridscope_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
  add_executable(${target} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${target} PRIVATE ${arg_LINK})
  target_precompile_headers(${target} REUSE_FROM gridscope_${headers})
endfunction()

# Adds the target gridscope-includes, which holds every #include against the libraries declared so far.
function(gridscope_check_includes)
  file(CONFIGURE OUTPUT layers.cmake CONTENT "${gridscope_layers}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.?pp)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake")
  add_custom_command(OUTPUT includes.checked DEPENDS "${script}" "${CMAKE_CURRENT_BINARY_DIR}/layers.cmake" ${files}
    COMMAND "${CMAKE_COMMAND}" "-DAPP=${CMAKE_CURRENT_SOURCE_DIR}" -P "${script}"
    COMMAND "${CMAKE_COMMAND}" -E touch includes.checked
    COMMENT "Checking the includes" VERBATIM)
  add_custom_target(gridscope-includes DEPENDS includes.checked)
endfunction()
