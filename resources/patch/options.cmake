# Carries out the override_option rules of rules.cmake. Include it above the options' declarations.
# A build is recognised by what CMake knows at that point; overrides.cmake checks that at the end.
function(overrides_set_options folder)
  set(OVERRIDES_SETTING_OPTIONS TRUE)
  include("${folder}/overrides.cmake")
  if(COMMAND overrides_describe_build)
    overrides_describe_build()
    include("${folder}/rules.cmake")
  endif()
endfunction()

overrides_set_options("${CMAKE_CURRENT_LIST_DIR}")
