cmake_minimum_required(VERSION 3.22)
project(P NONE)
include(CTest)
set(unit_GTEST_FILTER "S.*")
# unit hit the 600 s limit in 4 of 4 runs on node, up to 2020-03-04. Expect
# about 405 s (380 to 432 s) without 1 slow case.
if(BUILDNAME STREQUAL [=[gnu-debug]=])
  set(unit_GTEST_FILTER "S.*-S.a_double_int_int")
endif()
add_test(NAME unit COMMAND ${PROGRAM} "--gtest_filter=${unit_GTEST_FILTER}")
