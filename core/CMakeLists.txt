# One library per folder. Each sees only its own headers and those of the layers that it USES,
# so an include against the order of the layers does not compile.
function(overrun_layer name)
  cmake_parse_arguments(arg "" "" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(overrun_${name} STATIC ${sources})
  set(headers "${CMAKE_CURRENT_BINARY_DIR}/include-${name}")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${name}" "${headers}/${name}" SYMBOLIC)
  target_include_directories(overrun_${name} PUBLIC "${headers}")
  list(TRANSFORM arg_USES PREPEND overrun_)
  target_link_libraries(overrun_${name} PUBLIC ${arg_USES} fmt::fmt PRIVATE ${arg_LIBRARIES})
endfunction()

overrun_layer(base LIBRARIES date::date ICU::uc ICU::i18n simdjson::simdjson ZLIB::ZLIB PkgConfig::re2
  LibArchive::LibArchive)
overrun_layer(model USES base)
overrun_layer(frameworks USES model LIBRARIES PkgConfig::re2)
overrun_layer(formats USES frameworks
  LIBRARIES pugixml::pugixml simdjson::simdjson tomlplusplus::tomlplusplus PkgConfig::re2
  Threads::Threads)
overrun_layer(cache USES frameworks LIBRARIES SQLite::SQLite3 PkgConfig::zstd)
overrun_layer(sources USES formats cache LIBRARIES CURL::libcurl PkgConfig::re2)
overrun_layer(timing USES frameworks LIBRARIES Boost::headers)
overrun_layer(advice USES timing)
overrun_layer(failures USES timing LIBRARIES PkgConfig::re2)
overrun_layer(compare USES failures)
overrun_layer(patch USES advice LIBRARIES PkgConfig::git2 PkgConfig::re2)
overrun_layer(execute USES formats LIBRARIES PkgConfig::re2)
overrun_layer(report USES compare patch execute LIBRARIES nlohmann_json::nlohmann_json)
overrun_layer(sample USES formats LIBRARIES pugixml::pugixml)
overrun_layer(workspace USES sources report sample LIBRARIES Threads::Threads)

overrun_embed(overrun_base "${PROJECT_SOURCE_DIR}/resources" "${PROJECT_SOURCE_DIR}/app")
