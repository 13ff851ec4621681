# The main build does not build the live page's runtime. It leaves a script that does, which gridscope runs before it writes
# a page, and the settings that page/CMakeLists.txt needs. Neither is installed.
set(page_headers)
foreach(library fmt::fmt hwy::hwy nlohmann_json::nlohmann_json utf8cpp::utf8cpp cereal::cereal boost::boost CUDA::toolkit)
  get_target_property(folders ${library} INTERFACE_INCLUDE_DIRECTORIES)
  list(APPEND page_headers ${folders})
endforeach()
list(REMOVE_DUPLICATES page_headers)
file(CONFIGURE OUTPUT page/settings.cmake @ONLY CONTENT [=[
set(GRIDSCOPE_HEADERS [[@page_headers@]] CACHE STRING "" FORCE)
set(GRIDSCOPE_FONTS [[@GRIDSCOPE_FONTS@]] CACHE STRING "" FORCE)
set(GRIDSCOPE_RUNTIME [[@PROJECT_BINARY_DIR@/@GRIDSCOPE_RESOURCES@/page/gridscope.js]] CACHE STRING "" FORCE)
]=])
set(command "${PROJECT_SOURCE_DIR}/page/build" "${PROJECT_BINARY_DIR}/page" "${CMAKE_COMMAND}")
list(TRANSFORM command REPLACE "'" [['\\'']])
list(JOIN command "' '" command)
file(GENERATE OUTPUT "${GRIDSCOPE_HELPERS}/build-page" CONTENT "#!/bin/sh\nexec '${command}'\n"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
