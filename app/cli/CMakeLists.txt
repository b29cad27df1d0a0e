# A library, so that tests run the commands in-process.
file(GLOB sources CONFIGURE_DEPENDS *_commands.cpp)
add_library(overrun_cli STATIC arguments.cpp commands.cpp help.cpp cli.cpp options.cpp ${sources})
target_include_directories(overrun_cli PUBLIC "${PROJECT_SOURCE_DIR}/app")
target_compile_definitions(overrun_cli PRIVATE OVERRUN_VERSION="${PROJECT_VERSION}")
target_link_libraries(overrun_cli PUBLIC overrun_workspace PRIVATE CLI11::CLI11)

add_executable(overrun main.cpp)
target_link_libraries(overrun PRIVATE overrun_cli)
