# It is loaded into the user's program, which may bring an older C++ library than ours.
add_library(overrun-tracer MODULE recorder.cpp)
target_include_directories(overrun-tracer PRIVATE "${PROJECT_SOURCE_DIR}/core")
target_link_options(overrun-tracer PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL
  -Wl,-Bsymbolic)  # or the program's copy of a template would free what ours allocated
target_compile_options(overrun-tracer PRIVATE -fno-sanitize=all)
target_link_options(overrun-tracer PRIVATE -fno-sanitize=all)
set_target_properties(overrun-tracer PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
