# What `cmake --install` and CPack lay out. It works wherever it is moved to.
set(GRIDSCOPE_LIBRARIES lib/gridscope)

install(TARGETS gridscope DESTINATION bin)
install(TARGETS ${GRIDSCOPE_HELPER_PROGRAMS} gridscope_platform_runtime DESTINATION "${GRIDSCOPE_HELPERS}")
install(FILES packaging/gridscope.desktop DESTINATION share/applications)
install(FILES packaging/gridscope.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/gridscope)
install(DIRECTORY docs notebooks DESTINATION share/doc/gridscope PATTERN rebuild-images EXCLUDE)

# Cairo needs X11's libraries even to write a file. The command has copies, for a server; the window must have the
# system's.
set(command_path "$ORIGIN/../${GRIDSCOPE_LIBRARIES}:$ORIGIN/../${GRIDSCOPE_LIBRARIES}/headless")
set(helper_path "$ORIGIN/../../${GRIDSCOPE_LIBRARIES}")
set_target_properties(gridscope PROPERTIES INSTALL_RPATH "${command_path}")
set_target_properties(${GRIDSCOPE_HELPER_PROGRAMS} PROPERTIES INSTALL_RPATH "${helper_path}")
# CMake would otherwise pad the build's search path with empty entries, which stand for the working folder.
set_target_properties(gridscope ${GRIDSCOPE_HELPER_PROGRAMS} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
# This kind of search path holds for the libraries' own libraries too.
target_link_options(gridscope PRIVATE LINKER:--disable-new-dtags)

find_library(NVRTC_BUILTINS NAMES "libnvrtc-builtins.so.${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR}"
  HINTS "${CUDAToolkit_LIBRARY_DIR}" REQUIRED)
configure_file(packaging/libraries.cmake.in libraries.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/libraries.cmake")

set(CPACK_GENERATOR TXZ)
set(CPACK_THREADS 0)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME "gridscope-${PROJECT_VERSION}-linux-x86_64")
include(CPack)
