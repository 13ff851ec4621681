# Programs that run for as long as they are told to. The tests run each briefly.
gridscope_program(gridscope-fuzz fuzz.cpp LINK gridscope_cli)
target_compile_definitions(gridscope-fuzz PRIVATE GRIDSCOPE_TESTS="${PROJECT_SOURCE_DIR}/tests")

gridscope_program(gridscope-monkey monkey.cpp
  LINK gridscope_ui SDL3::SDL3 imgui::imgui glfw glad::glad nlohmann_json::nlohmann_json)

gridscope_program(gridscope-mutate mutate.cpp LINK gridscope_cli)

foreach(program gridscope-fuzz gridscope-monkey gridscope-mutate)
  add_dependencies(${program} gridscope)
endforeach()
