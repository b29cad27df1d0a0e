cmake_minimum_required(VERSION 3.22)
project(P NONE)
include(CTest)
add_test(NAME unit COMMAND ${PROGRAM})

# Test settings for single builds. This must stay the last add_subdirectory.
add_subdirectory(test-overrides)
