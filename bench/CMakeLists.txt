set(headers figure_headers)

add_library(gridscope_measure STATIC measure.cpp)
target_link_libraries(gridscope_measure PUBLIC gridscope_cli)

gridscope_program(gridscope-bench main.cpp counters.cpp cpu_engine.cpp gpu_engine.cpp grading.cpp growth.cpp homework.cpp
  pipeline.cpp programs.cpp viewer.cpp LINK gridscope_measure)

# A program of its own, so that the other runs on a machine with no OpenGL.
gridscope_program(gridscope-bench-window window.cpp LINK gridscope_measure gridscope_ui SDL3::SDL3 imgui::imgui glfw glad::glad)

foreach(file blur.cu patterns.cu tiled.cu rivals.cl)
  configure_file(kernels/${file} kernels/${file} COPYONLY)
endforeach()
configure_file("${PROJECT_SOURCE_DIR}/tests/host/programs/steps.cu" kernels/steps.cu COPYONLY)
add_custom_command(OUTPUT kernels/vector.ptx DEPENDS "${PROJECT_SOURCE_DIR}/kernels/lessons/vector.cu" VERBATIM
  COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${GRIDSCOPE_HOST_COMPILER}" -ptx -arch=compute_75
          "${PROJECT_SOURCE_DIR}/kernels/lessons/vector.cu" -o kernels/vector.ptx)
foreach(name product tiled_product blur sum heat bodies statistics)
  configure_file(homework/${name}.cu kernels/homework_${name}.cu COPYONLY)
endforeach()
# The plain loops get the compiler that builds the programs' host code.
add_custom_command(OUTPUT kernels/loops DEPENDS homework/loops.cpp VERBATIM
  COMMAND "${GRIDSCOPE_HOST_COMPILER}" -O2 -static-libstdc++ "${CMAKE_CURRENT_SOURCE_DIR}/homework/loops.cpp" -o kernels/loops)
add_custom_target(gridscope-bench-kernels DEPENDS kernels/vector.ptx kernels/loops)
add_dependencies(gridscope-bench gridscope gridscope-bench-kernels)
add_dependencies(gridscope-bench-window gridscope)
