cmake_minimum_required(VERSION 3.22)
project(Solver CXX)
enable_testing()

find_package(GTest REQUIRED)
add_executable(solver_test solver_test.cpp)
target_link_libraries(solver_test GTest::gtest_main)

add_test(NAME solver COMMAND solver_test)
set_tests_properties(solver PROPERTIES TIMEOUT 3)
