# It is loaded into the user's program, which may bring an older C++ library than ours.
add_library(overrun-tracer MODULE recorder.cpp kokkos_hooks.cpp cuda_hooks.cpp)
target_include_directories(overrun-tracer PRIVATE "${PROJECT_SOURCE_DIR}/core")
target_link_options(overrun-tracer PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL
  -Wl,-Bsymbolic)  # or the program's copy of a template would free what ours allocated
target_compile_options(overrun-tracer PRIVATE -fno-sanitize=all)
target_link_options(overrun-tracer PRIVATE -fno-sanitize=all)
set_target_properties(overrun-tracer PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(overrun-tracer PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# The tracer loads CUPTI at run time. Where its headers are, they check what cupti_api.hpp declares.
find_package(CUDAToolkit 12 QUIET)
find_path(OVERRUN_CUPTI_HEADERS cupti.h NO_DEFAULT_PATH
  PATHS ${CUDAToolkit_INCLUDE_DIRS} "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include")
if(CUDAToolkit_FOUND AND OVERRUN_CUPTI_HEADERS)
  target_include_directories(overrun-tracer SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} "${OVERRUN_CUPTI_HEADERS}")
  target_compile_definitions(overrun-tracer PRIVATE OVERRUN_CHECK_CUPTI)
endif()
