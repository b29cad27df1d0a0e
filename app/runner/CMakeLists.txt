# Builds alone too: cmake -S app/runner -B build-runner -DKokkos_ROOT=PREFIX
cmake_minimum_required(VERSION 3.18)
project(OverrunRunner LANGUAGES CXX)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(needed REQUIRED)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()
set(CMAKE_CXX_STANDARD 17)  # a Kokkos that needs more raises it
set(CMAKE_CXX_EXTENSIONS OFF)

# What needs neither Kokkos nor CUDA.
add_library(overrun_runner_plain STATIC matrix.cpp matrix_market.cpp measure.cpp options.cpp record.cpp variant.cpp)
target_include_directories(overrun_runner_plain PUBLIC .)

# Compiled wherever the toolkit is, so that it is checked even where no GPU is.
find_package(CUDAToolkit 12 QUIET)
if(TARGET CUDA::cusparse)
  add_library(overrun_runner_cuda STATIC cuda/baselines.cpp cuda/device.cpp)
  target_link_libraries(overrun_runner_cuda PUBLIC overrun_runner_plain PRIVATE CUDA::cudart CUDA::cusparse ${CMAKE_DL_LIBS})
endif()

include(FindInstalledKokkos.cmake)
if(NOT TARGET overrun_kokkos)
  message(STATUS "No Kokkos is installed, so the runner is not built")
  return()
endif()

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
add_executable(overrun-runner main.cpp ${kernels})
target_link_libraries(overrun-runner PRIVATE overrun_runner_plain overrun_kokkos)
target_compile_definitions(overrun-runner PRIVATE
  "OVERRUN_COMPILER=\"${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}\""
  $<$<CONFIG:Debug>:OVERRUN_DEBUG>)
if(TARGET overrun_runner_cuda AND (Kokkos_ENABLE_CUDA OR "CUDA" IN_LIST Kokkos_DEVICES))
  target_link_libraries(overrun-runner PRIVATE overrun_runner_cuda)
  target_compile_definitions(overrun-runner PRIVATE OVERRUN_WITH_CUDA)
endif()

option(OVERRUN_KOKKOS_KERNELS "Also time the routines of Kokkos Kernels, where that is installed" ON)
if(OVERRUN_KOKKOS_KERNELS)
  include(FindInstalledKokkosKernels.cmake)
endif()
if(TARGET overrun_kokkos_kernels)
  target_sources(overrun-runner PRIVATE library/gauss_seidel.cpp library/spgemm.cpp library/spmv.cpp)
  target_link_libraries(overrun-runner PRIVATE overrun_kokkos_kernels)
  target_compile_definitions(overrun-runner PRIVATE OVERRUN_WITH_KOKKOS_KERNELS)
endif()
