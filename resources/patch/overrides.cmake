# Changes how CTest runs single tests, however they were added. Include this file from the top
# CMakeLists.txt. The rules are in rules.cmake, and ctest.cmake carries them out.
#
#   override_build(<build> [BY_NAME] [WHEN <condition>])
#     How to recognise a build: by its name, as BUILDNAME or as the CI job that runs ctest, or by a
#     condition as in if(). That may use the variables that overrides_describe_build sets.
#   override_skip(<build> <test> <pattern>...)    Leaves these cases out.
#   override_part(<build> <test> <case>...)       Moves these cases to <test>_part2, _part3, ...
#                                                 All other cases, and new ones, stay in <test>.
#   override_shards(<build> <test> <count>)       Lets gtest or Catch2 deal the cases to so many parts.
#   override_timing(<build> <test>)               Makes the framework print the time of each case.
#   override_framework("*" <test> <name>)         boost, catch2, catch2_v2 or doctest; else it is gtest.
#                                                 These need frameworks.cmake.
#   override_arguments(<build> <test> <argument>...)
#   override_properties(<build> <test> <name> <value>...)
#   override_option(<build> <option> <value>)     Sets a CMake option where options.cmake is included.
#
# A <build> of "*" is every build. To see the effect: ctest --show-only=json-v1
if(CMAKE_VERSION VERSION_LESS 3.22)
  message(WARNING "test-overrides needs CMake 3.22 or later, so all tests run unchanged.")
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

# Here the rules are read only for their builds. The project's variables are in sight, hence the prefixes.
function(override_build override_name)
  cmake_parse_arguments(PARSE_ARGV 1 override "BY_NAME" "WHEN" "")
  string(MD5 override_id "${override_name}")  # any name can then stand in a list
  if(override_BY_NAME AND "${BUILDNAME}" STREQUAL "${override_name}")
    set(override_WHEN TRUE)
  endif()
  set(override_jobs "$ENV{CI_JOB_NAME}" "$ENV{GITHUB_JOB}" "$ENV{SYSTEM_JOBDISPLAYNAME}"
    "$ENV{JOB_NAME}" "$ENV{STAGE_NAME}" "$ENV{JOB_NAME}/$ENV{STAGE_NAME}")
  if(override_BY_NAME AND override_name IN_LIST override_jobs)
    set(OVERRIDES_OF_JOB ${override_id} PARENT_SCOPE)  # for tests, the job that runs ctest counts
  endif()
  if(DEFINED override_WHEN)
    cmake_language(EVAL CODE "if(${override_WHEN})
      set(OVERRIDES_MATCHED \${OVERRIDES_MATCHED} ${override_id}/${OVERRIDES_CONFIGURATION} PARENT_SCOPE)
    endif()")
  endif()
  set(OVERRIDES_DECLARED ${OVERRIDES_DECLARED} ${override_id} PARENT_SCOPE)
endfunction()

foreach(override_rule skip part shards arguments properties framework timing)
  function(override_${override_rule} build)
    string(MD5 id "${build}")
    if(NOT build STREQUAL "*" AND NOT id IN_LIST OVERRIDES_DECLARED)
      message(FATAL_ERROR "test-overrides: no override_build for ${build} stands above its rule.")
    endif()
  endfunction()
endforeach()

function(override_option override_name override_option override_value)
  string(MD5 override_id "${override_name}")
  set(override_holds FALSE)
  if("${override_id}/" IN_LIST OVERRIDES_MATCHED OR override_id IN_LIST OVERRIDES_OF_JOB)
    set(override_holds TRUE)
  endif()
  set(override_mark "override option ${override_id} ${override_option}")
  get_property(override_was_set GLOBAL PROPERTY "${override_mark}")
  if(OVERRIDES_SETTING_OPTIONS)
    if(override_holds)
      set(${override_option} "${override_value}" CACHE BOOL "Set by test-overrides/rules.cmake" FORCE)
      set_property(GLOBAL PROPERTY "${override_mark}" TRUE)
    endif()
  elseif(override_was_set AND NOT override_holds)
    message(SEND_ERROR "test-overrides: ${override_option} was set as for ${override_name}, but this "
      "is another build. Give that build a condition that is known where options.cmake is included.")
  elseif(override_holds AND NOT override_was_set)
    message(WARNING "test-overrides: ${override_option} is unchanged, as ${override_name} could not "
      "yet be recognised where options.cmake is included. Pass -D${override_option}=${override_value}.")
  endif()
endfunction()

macro(overrides_describe_build)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" OVERRIDES_BUILD_TYPE)
  foreach(override_language Fortran C CXX)  # the last that is enabled
    if(CMAKE_${override_language}_COMPILER_ID)
      set(OVERRIDES_COMPILER "${CMAKE_${override_language}_COMPILER_ID}")
      set(OVERRIDES_COMPILER_VERSION "${CMAKE_${override_language}_COMPILER_VERSION}")
    endif()
  endforeach()
  if(CUDAToolkit_BIN_DIR OR CUDA_NVCC_EXECUTABLE OR Kokkos_ENABLE_CUDA)
    set(OVERRIDES_CUDA_VERSION unknown)  # only a subfolder knows it
  endif()
  foreach(override_version ${CUDA_VERSION} ${CUDAToolkit_VERSION} ${CMAKE_CUDA_COMPILER_VERSION})
    set(OVERRIDES_CUDA_VERSION ${override_version})
  endforeach()
endmacro()

# Makes ctest read the script before any test, whichever folder it starts in.
function(overrides_attach folder script)
  get_property(others DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES)
  set_property(DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES "${script}" ${others})
  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    overrides_attach("${child}" "${script}")
  endforeach()
endfunction()

function(overrides_install)
  get_property(override_source DIRECTORY PROPERTY OVERRIDES_SOURCE)
  overrides_describe_build()
  get_property(override_has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(override_has_configurations)
    foreach(override_type IN LISTS CMAKE_CONFIGURATION_TYPES)
      string(TOUPPER "${override_type}" OVERRIDES_BUILD_TYPE)
      set(OVERRIDES_CONFIGURATION "${OVERRIDES_BUILD_TYPE}")
      include("${override_source}/rules.cmake")
    endforeach()
  else()
    include("${override_source}/rules.cmake")
  endif()

  # A job that only tests may have the build folder and no sources.
  set(copy "${CMAKE_CURRENT_BINARY_DIR}/test-overrides")
  configure_file("${override_source}/ctest.cmake" "${copy}/ctest-copy.cmake" COPYONLY)
  configure_file("${override_source}/rules.cmake" "${copy}/rules-copy.cmake" COPYONLY)
  if(EXISTS "${override_source}/frameworks.cmake")
    configure_file("${override_source}/frameworks.cmake" "${copy}/frameworks-copy.cmake" COPYONLY)
  endif()
  file(CONFIGURE OUTPUT "${copy}/load.cmake" @ONLY CONTENT [[
include_guard(GLOBAL)
set(OVERRIDES_MATCHED "@OVERRIDES_MATCHED@")
if(NOT COMMAND override_build)  # a bundled project may have its own copy
  include("${CMAKE_CURRENT_LIST_DIR}/ctest-copy.cmake")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/rules-copy.cmake")
]])
  overrides_attach("${CMAKE_CURRENT_SOURCE_DIR}" "${copy}/load.cmake")
endfunction()

if(NOT OVERRIDES_SETTING_OPTIONS)
  set_property(DIRECTORY PROPERTY OVERRIDES_SOURCE "${CMAKE_CURRENT_LIST_DIR}")
  cmake_language(DEFER CALL overrides_install)
endif()
cmake_policy(POP)
