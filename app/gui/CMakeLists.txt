add_executable(overrun-gui main.cpp)
target_link_libraries(overrun-gui PRIVATE overrun_ui)
