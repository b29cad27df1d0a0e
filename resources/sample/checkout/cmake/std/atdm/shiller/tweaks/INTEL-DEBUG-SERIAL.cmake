# Takes too long without optimisation
ATDM_SET_ENABLE(Example_convergence_MPI_4_DISABLE ON)
