#include <catmotif/mpi/communicator.hpp>

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    const bool right = catmotif::mpi::Communicator(MPI_COMM_SELF).total(1) == 1;
    MPI_Finalize();
    return right ? 0 : 1;
}
