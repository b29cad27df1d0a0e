# The component `cli` needs no Qt; `gui` adds the window.
include(GNUInstallDirs)

install(TARGETS overrun COMPONENT cli)
# execute/machine.cpp looks for these two relative to the program.
install(TARGETS overrun-tracer LIBRARY DESTINATION lib/overrun COMPONENT cli)
if(TARGET overrun-runner)
  set_target_properties(overrun-runner PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS overrun-runner RUNTIME DESTINATION lib/overrun COMPONENT cli)
endif()

add_custom_command(OUTPUT overrun.1 DEPENDS overrun ManPage.cmake
  COMMAND "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:overrun> -DVERSION=${PROJECT_VERSION}
    -P "${CMAKE_CURRENT_SOURCE_DIR}/ManPage.cmake" VERBATIM)
add_custom_target(man_page ALL DEPENDS overrun.1)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/overrun.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT cli)
install(FILES overrun.bash RENAME overrun
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" COMPONENT cli)
install(FILES ../README.md ../CONTRIBUTING.md ../LICENSE.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/overrun" COMPONENT cli)
install(FILES ../LICENSE.md RENAME copyright DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/overrun" COMPONENT cli)
install(DIRECTORY ../docs DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/overrun" COMPONENT cli)

if(OVERRUN_GUI)
  install(TARGETS overrun-gui COMPONENT gui)
  install(FILES ../LICENSE.md RENAME copyright DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/overrun-gui" COMPONENT gui)
  install(FILES overrun.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications" COMPONENT gui)
  install(FILES overrun.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps" COMPONENT gui)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME overrun)
set(CPACK_PACKAGE_CONTACT "The Overrun maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds the CTest tests that time out, and what to do about them")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_CLI_PACKAGE_NAME overrun)
set(CPACK_DEBIAN_CLI_PACKAGE_DEPENDS ca-certificates)
set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS "cmake, g++, make")
set(CPACK_DEBIAN_GUI_PACKAGE_DEPENDS "overrun (= ${PROJECT_VERSION}), qt6-qpa-plugins, fonts-dejavu-core")
include(CPack)
