# Needs more GPU memory than these nodes have
ATDM_SET_ENABLE(Example_large_mesh_MPI_4_DISABLE ON)
