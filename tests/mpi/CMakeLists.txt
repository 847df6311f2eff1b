find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(test_mpi command_test.cpp communicator_test.cpp decompose_test.cpp stream_test.cpp)
target_link_libraries(test_mpi PRIVATE test_support catmotif::mpi)
add_dependencies(test_mpi catmotif_command catmotif_mpi_command)
target_compile_definitions(test_mpi PRIVATE CATMOTIF_COMMAND="$<TARGET_FILE:catmotif_command>"
                                            CATMOTIF_MPI_COMMAND="$<TARGET_FILE:catmotif_mpi_command>")

# The library's tests form groups of up to five ranks. The command's start their own jobs.
add_test(NAME mpi COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 5 $<TARGET_FILE:test_mpi> [library])
add_test(NAME mpi_command COMMAND test_mpi [command])

# Open MPI stays on this machine, shares the cores, and keeps memory at exit that is none of ours.
set(environment
    CATMOTIF_MPIEXEC=${MPIEXEC_EXECUTABLE}
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_pml=ob1
    OMPI_MCA_btl=self,vader
    OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_oob_tcp_if_include=lo
    OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_odls_base_sigkill_timeout=0
    OMP_WAIT_POLICY=passive
    LSAN_OPTIONS=detect_leaks=0)
# A rank that yields loses its turn to any busy program, so these run alone.
set_tests_properties(mpi mpi_command PROPERTIES ENVIRONMENT "${environment}" RUN_SERIAL TRUE TIMEOUT 300)
