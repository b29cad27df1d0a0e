cmake_minimum_required(VERSION 3.22)
project(Overrun VERSION 0.1.0 LANGUAGES C CXX)

option(OVERRUN_GUI "Build the window (needs Qt 6)" ON)
option(OVERRUN_TESTS "Build the tests and benchmarks" ON)
option(OVERRUN_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

# Each library compiles as a few large files, which parses and optimises shared headers far less often.
# Names in anonymous namespaces must therefore differ within a library.
option(CMAKE_UNITY_BUILD "Compile the sources of a target together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE_PROGRAM}")
endif()

# Designated initialisers leave defaulted members out on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises these two inside std::string and std::optional at -O2.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
  # It takes each source of a unity build for a header.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
if(OVERRUN_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
add_compile_definitions(_GLIBCXX_ASSERTIONS)

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

add_subdirectory(core)
add_subdirectory(app/cli)
add_subdirectory(app/runner)
add_subdirectory(app/tracer)
if(OVERRUN_GUI)
  add_subdirectory(ui)
  add_subdirectory(app/gui)
endif()
# These wait for people, servers or other programs, so a quicker build is worth more than -O2.
foreach(target overrun_sources overrun_patch overrun_execute overrun_cli overrun_ui)
  if(TARGET ${target})
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endforeach()
add_subdirectory(packaging)
if(OVERRUN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
