add_executable(gridscope-bench main.cpp)
target_link_libraries(gridscope-bench PRIVATE gridscope_pipeline)
add_dependencies(gridscope-bench gridscope)
