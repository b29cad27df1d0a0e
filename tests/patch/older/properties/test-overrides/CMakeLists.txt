# ctest reads each script that is named here after all tests are defined.

if(BUILDNAME STREQUAL [=[gnu-debug]=])
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES
    "${CMAKE_CURRENT_SOURCE_DIR}/gnu-debug.cmake")
endif()
