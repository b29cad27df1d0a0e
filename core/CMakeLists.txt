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

overrun_layer(model LIBRARIES date::date)
overrun_layer(formats USES model
  LIBRARIES pugixml::pugixml simdjson::simdjson tomlplusplus::tomlplusplus ZLIB::ZLIB PkgConfig::re2
  Threads::Threads)
overrun_layer(cache USES formats LIBRARIES SQLiteCpp SQLite::SQLite3 PkgConfig::zstd)
overrun_layer(sources USES cache LIBRARIES CURL::libcurl PkgConfig::re2)
overrun_layer(analysis USES model LIBRARIES Boost::headers PkgConfig::re2)
overrun_layer(patch USES analysis LIBRARIES PkgConfig::git2 PkgConfig::re2)
overrun_layer(replay USES formats)
overrun_layer(report USES patch replay LIBRARIES nlohmann_json::nlohmann_json)
overrun_layer(workspace USES sources report LIBRARIES Threads::Threads)

overrun_embed(overrun_model "${PROJECT_SOURCE_DIR}/resources" "${PROJECT_SOURCE_DIR}/app")
