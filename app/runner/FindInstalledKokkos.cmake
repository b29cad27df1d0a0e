# Defines the target overrun_kokkos. With Kokkos_ROOT, only the Kokkos below that folder will do.
if(Kokkos_ROOT)
  find_package(Kokkos ${needed} CONFIG PATHS "${Kokkos_ROOT}" NO_DEFAULT_PATH)
elseif(needed)
  find_package(Kokkos REQUIRED CONFIG)
else()
  find_package(Kokkos CONFIG QUIET)
endif()
if(NOT TARGET Kokkos::kokkos)
  return()
endif()

# Debian's target names the wrong include folder; the variable that Trilinos sets has the right one.
if(Kokkos_INCLUDE_DIRS MATCHES "/include/trilinos$")
  set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
endif()

add_library(overrun_kokkos INTERFACE)
target_link_libraries(overrun_kokkos INTERFACE Kokkos::kokkos)
