# Compiles the files below `resources`, and the runner's sources below `programs`, into `target` as
# overrun::embedded_files().
function(overrun_embed target resources programs)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${resources}/*" "${programs}/runner/*")
  set(entries "")
  foreach(file IN LISTS files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    string(REPLACE "${resources}/" "" path "${file}")
    string(REPLACE "${programs}/" "" path "${path}")
    file(READ "${file}" text)
    string(APPEND entries "      {\"${path}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "base/embedded.hpp"

const std::map<std::string_view, std::string_view>& overrun::embedded_files() {
  static const std::map<std::string_view, std::string_view> files{
@entries@  };
  return files;
}
]])
  target_sources(${target} PRIVATE "${source}")
endfunction()
