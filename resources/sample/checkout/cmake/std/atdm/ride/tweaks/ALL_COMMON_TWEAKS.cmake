# This test has since been renamed, so the entry does nothing
ATDM_SET_CACHE(KokkosKernels_blas_MPI_1_EXTRA_ARGS
  "--gtest_filter=-serial.gemm_double"
  CACHE STRING )
