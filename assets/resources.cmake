# The files that the programs read at run time, gathered in share/gridscope of the build tree.
set(resources "${PROJECT_BINARY_DIR}/${GRIDSCOPE_RESOURCES}")
set(gathered)
file(MAKE_DIRECTORY "${resources}")

function(gather folder)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    cmake_path(GET source FILENAME name)
    add_custom_command(OUTPUT "${resources}/${folder}/${name}" DEPENDS "${source}" VERBATIM
      COMMAND "${CMAKE_COMMAND}" -E copy "${source}" "${resources}/${folder}/${name}")
    list(APPEND gathered "${resources}/${folder}/${name}")
  endforeach()
  set(gathered "${gathered}" PARENT_SCOPE)
endfunction()

gather(fonts ${GRIDSCOPE_FONTS})
gather(shaders shaders/cells.vert shaders/cells.frag)
file(GLOB lessons CONFIGURE_DEPENDS assets/lessons/*.toml assets/lessons/*.png)
file(GLOB kernels CONFIGURE_DEPENDS kernels/lessons/*.cu)
file(GLOB exercises CONFIGURE_DEPENDS assets/exercises/*.toml)
gather(lessons ${lessons})
gather(exercises ${exercises})
gather(kernels ${kernels})
# What stands in for the standard headers, which NVRTC does not have.
gather(include assets/include/parser_prelude.cuh assets/include/c_library.cuh
  assets/include/std.cuh assets/include/cooperative_groups.cuh)
# The headers of the toolkit's device libraries whose licence allows passing them on. The others are read where they are.
list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit)
file(GLOB device_headers "${toolkit}/cccl/*" "${toolkit}/cuda_fp*" "${toolkit}/cuda_bf16*" "${toolkit}/cuda_pipeline*"
  "${toolkit}/cuda_awbarrier*" "${toolkit}/vector_*.h" "${toolkit}/device_types.h")
file(COPY ${device_headers} DESTINATION "${resources}/cuda_include")
file(COPY "${toolkit}/crt/host_defines.h" DESTINATION "${resources}/cuda_include/crt")
# What whole programs are compiled with, beside the toolkit's headers.
gather(program_include assets/program_include/cuda_profiler_api.h assets/program_include/gridscope_older_cuda.h
  assets/program_include/gridscope_cuda_12.c)
gather(desktop packaging/gridscope.desktop packaging/gridscope.svg)
gather(page assets/page/page.html assets/page/page.css assets/page/site.html)
# What installs the compiler of whole programs, where the user asks for that.
gather(third_party third_party/compiler.sh third_party/setup.sh third_party/environment.yml)

# The GPU engine joins the recorder's PTX to each rewritten kernel. Turing is the oldest GPU that CUDA 13 supports.
file(GLOB recorder_headers CONFIGURE_DEPENDS kernels/record/*.hpp kernels/device/*.hpp)
foreach(module recorder packer)
  add_custom_command(OUTPUT "${resources}/${module}.ptx" VERBATIM
    DEPENDS kernels/device/${module}.cu ${recorder_headers}
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${GRIDSCOPE_HOST_COMPILER}" -std=c++20 -ptx -arch=compute_75
            --keep-device-functions --expt-relaxed-constexpr --fmad=false --Werror all-warnings
            -I. kernels/device/${module}.cu -o "${resources}/${module}.ptx"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  list(APPEND gathered "${resources}/${module}.ptx")
endforeach()

add_custom_target(gridscope-resources DEPENDS ${gathered})
# The live page's runtime is installed only if it has been built, and then it must be of the same source as the programs.
install(CODE "if(EXISTS [[${resources}/page/gridscope.js]])
  execute_process(COMMAND [[${PROJECT_BINARY_DIR}/${GRIDSCOPE_HELPERS}/build-page]] COMMAND_ERROR_IS_FATAL ANY)
endif()")
install(DIRECTORY "${resources}/" DESTINATION "${GRIDSCOPE_RESOURCES}")
