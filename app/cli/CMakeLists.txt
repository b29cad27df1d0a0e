# A library, so that tests run the commands in-process.
add_library(overrun_cli STATIC advice_commands.cpp arguments.cpp cli.cpp load_commands.cpp
  query_commands.cpp)
target_include_directories(overrun_cli PUBLIC "${PROJECT_SOURCE_DIR}/app")
target_compile_definitions(overrun_cli PRIVATE OVERRUN_VERSION="${PROJECT_VERSION}")
target_link_libraries(overrun_cli PUBLIC overrun_workspace PRIVATE CLI11::CLI11)

add_executable(overrun main.cpp)
target_link_libraries(overrun PRIVATE overrun_cli)
