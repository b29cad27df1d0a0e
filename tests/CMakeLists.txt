find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
include(GoogleTest)

set(OVERRUN_SHARED_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH
  "Real inputs; the tests that read them are skipped if this folder is absent")

option(OVERRUN_ONLY_THREADED_TESTS "Build only the tests of code that runs on several threads" OFF)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(overrun_test_support STATIC ${sources})
target_include_directories(overrun_test_support PUBLIC .)
target_link_libraries(overrun_test_support PUBLIC overrun_cli
  PRIVATE PkgConfig::httplib PkgConfig::re2 nlohmann_json::nlohmann_json)
target_compile_definitions(overrun_test_support PRIVATE
  "SHARED_DATA=\"${OVERRUN_SHARED_DATA}\"" "PROGRAM_FOLDER=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

add_library(faulty-disk MODULE support/faulty_disk/faulty_disk.cpp)
target_compile_options(faulty-disk PRIVATE -fno-sanitize=all)
set_target_properties(faulty-disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

add_executable(gtest-program support/gtest_program/main.cpp)
target_compile_options(gtest-program PRIVATE -O0)
target_link_libraries(gtest-program PRIVATE GTest::gtest)
add_subdirectory(support/framework_programs)

# The manual's project builds on its own. It is a target here too, so that lint sees it.
add_library(manual-solver OBJECT ../docs/solver/solver_test.cpp)
target_compile_options(manual-solver PRIVATE -O0)
target_link_libraries(manual-solver PRIVATE GTest::gtest)

if(TARGET overrun_kokkos)
  add_executable(traced-program execute/traced_program.cpp)
  target_link_libraries(traced-program PRIVATE overrun_kokkos)
  add_executable(kokkos-program support/kokkos_program/main.cpp)
  target_link_libraries(kokkos-program PRIVATE overrun_kokkos GTest::gtest)
  set_target_properties(traced-program kokkos-program PROPERTIES CXX_STANDARD 17)
  set(kokkos_programs traced-program kokkos-program overrun-runner)
endif()

add_library(overrun_fuzzed STATIC fuzz/parsers.cpp)
target_include_directories(overrun_fuzzed PUBLIC .)
target_link_libraries(overrun_fuzzed PRIVATE overrun_sources overrun_failures overrun_patch overrun_execute overrun_runner_plain)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(overrun-fuzz fuzz/entry.cpp)
  target_link_libraries(overrun-fuzz PRIVATE overrun_fuzzed)
  target_link_options(overrun-fuzz PRIVATE -fsanitize=fuzzer)
else()
  target_sources(overrun_fuzzed PRIVATE fuzz/entry.cpp)  # so that it cannot rot
endif()

file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(overrun-bench ${sources})
target_link_libraries(overrun-bench PRIVATE overrun_test_support)

# Tests spend their time in the product's code, and compile twice as fast without optimisation.
function(overrun_tests name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} ${sources})
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE overrun_test_support GTest::gmock)
  add_dependencies(${name} overrun faulty-disk)
endfunction()

if(OVERRUN_ONLY_THREADED_TESTS)
  overrun_tests(core_tests base/*.cpp sources/*.cpp cache/survival_test.cpp e2e/large_project_test.cpp)
else()
  overrun_tests(core_tests base/*.cpp frameworks/*.cpp formats/*.cpp cache/*.cpp sources/*.cpp advice/*.cpp
    failures/*.cpp compare/*.cpp patch/*.cpp execute/*_test.cpp report/*.cpp fuzz/*_test.cpp e2e/*.cpp)
  target_link_libraries(core_tests PRIVATE rapidcheck overrun_runner_plain overrun_fuzzed)
  add_dependencies(core_tests overrun-tracer gtest-program framework-programs ${kokkos_programs})
endif()
target_link_libraries(core_tests PRIVATE GTest::gtest_main SQLite::SQLite3)
target_compile_definitions(core_tests PRIVATE "CACHE_FORMATS=\"${CMAKE_CURRENT_SOURCE_DIR}/cache/formats\""
  "OLDER_PATCHES=\"${CMAKE_CURRENT_SOURCE_DIR}/patch/older\""
  "FUZZ_SEEDS=\"${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds\"" "MANUAL=\"${PROJECT_SOURCE_DIR}/docs\"")
gtest_discover_tests(core_tests DISCOVERY_TIMEOUT 60)

if(OVERRUN_GUI)
  find_package(Qt6 REQUIRED COMPONENTS Test)
  overrun_tests(window_tests ui/*.cpp)
  add_dependencies(window_tests overrun-tracer gtest-program ${kokkos_programs})
  target_link_libraries(window_tests PRIVATE overrun_ui Qt6::Charts Qt6::Test)
  add_executable(overrun-window-bench bench/window/main.cpp)
  target_link_libraries(overrun-window-bench PRIVATE overrun_test_support overrun_ui Qt6::Charts Qt6::Test)
  find_program(XVFB_RUN xvfb-run)
  if(XVFB_RUN)
    add_test(NAME window COMMAND "${XVFB_RUN}" -a -s "-screen 0 1600x1000x24" $<TARGET_FILE:window_tests>)
    set_tests_properties(window PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=xcb)
  else()
    add_test(NAME window COMMAND window_tests)
    set_tests_properties(window PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
  endif()
  # The window's workers yield to other programs, so beside other tests it takes five times as long.
  set_tests_properties(window PROPERTIES RUN_SERIAL ON)
endif()
