# The same five cases in each framework, for CTest to run.
function(framework_program name source)
  add_executable(${name}-program ${source})
  target_compile_options(${name}-program PRIVATE -O0 -fno-sanitize=all)
  target_link_options(${name}-program PRIVATE -fno-sanitize=all)
  add_dependencies(framework-programs ${name}-program)
endfunction()

add_custom_target(framework-programs)

find_package(Boost REQUIRED COMPONENTS unit_test_framework)
framework_program(boost boost_test.cpp)
target_link_libraries(boost-program PRIVATE Boost::unit_test_framework)

framework_program(doctest doctest.cpp)
framework_program(catch2_v2 catch2.cpp)

# Debian 12 has only version 2. Without version 3, its tests are skipped.
find_package(Catch2 3 QUIET)
if(Catch2_FOUND)
  framework_program(catch2 catch2.cpp)
  target_compile_definitions(catch2-program PRIVATE CATCH2_VERSION_3)
  target_link_libraries(catch2-program PRIVATE Catch2::Catch2WithMain)
  # It may need the C++ library that lies beside it.
  target_link_directories(catch2-program PRIVATE "${Catch2_DIR}/../..")
endif()
