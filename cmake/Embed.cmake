# Compiles the files below `folder` into `target`, as overrun::embedded_files().
function(overrun_embed target folder)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*")
  set(entries "")
  foreach(path IN LISTS paths)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${path}")
    file(READ "${folder}/${path}" text)
    string(APPEND entries "      {\"${path}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "model/embedded.hpp"

const std::map<std::string_view, std::string_view>& overrun::embedded_files() {
  static const std::map<std::string_view, std::string_view> files{
@entries@  };
  return files;
}
]])
  target_sources(${target} PRIVATE "${source}")
endfunction()
