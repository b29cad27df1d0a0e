cmake_minimum_required(VERSION 3.22)
project(P NONE)
include(CTest)
add_test(NAME unit COMMAND ${PROGRAM})

# unit hit the 600 s limit in 4 of 4 runs on node, up to 2020-03-04. Expect
# about 321 s (301 to 344 s) in each of 2 shards.
if((BUILDNAME STREQUAL [=[gnu-debug]=]) AND TEST [=[unit]=])
  add_test(NAME [=[unit_shard2]=] COMMAND ${PROGRAM})
  foreach(property TIMEOUT ENVIRONMENT ENVIRONMENT_MODIFICATION WORKING_DIRECTORY LABELS
      PROCESSORS RUN_SERIAL RESOURCE_LOCK RESOURCE_GROUPS DEPENDS FIXTURES_REQUIRED
      PASS_REGULAR_EXPRESSION FAIL_REGULAR_EXPRESSION SKIP_RETURN_CODE)
    get_property(is_set TEST [=[unit]=] PROPERTY ${property} SET)
    get_property(value TEST [=[unit]=] PROPERTY ${property})
    if(is_set)
      set_property(TEST [=[unit_shard2]=] PROPERTY ${property} "${value}")
    endif()
  endforeach()
  set_property(TEST [=[unit_shard2]=] APPEND PROPERTY ENVIRONMENT
    GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=1)
  set_property(TEST [=[unit]=] APPEND PROPERTY ENVIRONMENT
    GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=0)
endif()
