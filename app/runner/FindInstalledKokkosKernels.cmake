# Defines the target overrun_kokkos_kernels, if Kokkos Kernels is installed beside the Kokkos in use or
# below KokkosKernels_ROOT. Any other would be built for another Kokkos.
if(Kokkos_INCLUDE_DIRS MATCHES "/include/trilinos$")
  # Debian's target needs the development files of BLAS and LAPACK, on which its package does not depend.
  find_library(OVERRUN_KOKKOS_KERNELS_LIBRARY trilinos_kokkoskernels)
  find_library(OVERRUN_KOKKOS_CONTAINERS_LIBRARY trilinos_kokkoscontainers)
  if(OVERRUN_KOKKOS_KERNELS_LIBRARY AND OVERRUN_KOKKOS_CONTAINERS_LIBRARY)
    set(kokkos_kernels "${OVERRUN_KOKKOS_KERNELS_LIBRARY}" "${OVERRUN_KOKKOS_CONTAINERS_LIBRARY}")
  endif()
else()
  find_package(KokkosKernels CONFIG QUIET NO_DEFAULT_PATH
    PATHS ${KokkosKernels_ROOT} $ENV{KokkosKernels_ROOT} "${Kokkos_DIR}/../KokkosKernels")
  if(TARGET Kokkos::kokkoskernels)
    set(kokkos_kernels Kokkos::kokkoskernels)
  endif()
endif()

if(kokkos_kernels)
  add_library(overrun_kokkos_kernels INTERFACE)
  target_link_libraries(overrun_kokkos_kernels INTERFACE ${kokkos_kernels})
endif()
