#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <thread>

#include <catmotif/matrix/sparse_matrix.hpp>
#include <catmotif/mpi/communicator.hpp>

#include "support/catch.hpp"

namespace catmotif::test {

/// MPI starts with the first test that needs it.
inline void start_mpi() {
    static const struct Session {
        Session() {
            int provided = 0;
            MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        }
        ~Session() { MPI_Finalize(); }
    } session;
}

/// Runs `body` on the first ranks of the job, once for each of `sizes`. The others sleep meanwhile.
inline void on_ranks(std::initializer_list<int> sizes, const std::function<void(mpi::Communicator&)>& body,
                     std::size_t piece_bytes = mpi::Communicator::most_piece_bytes) {
    start_mpi();
    int rank = 0;
    int all = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &all);
    for (const int size : sizes) {
        INFO("rank " << rank << " of " << size);
        REQUIRE(size <= all);
        MPI_Comm group{};
        MPI_Comm_split(MPI_COMM_WORLD, rank < size ? 0 : 1, rank, &group);
        if (rank < size) {
            mpi::Communicator ranks(group, piece_bytes);
            CHECK_NOTHROW(body(ranks));
        }
        MPI_Comm_free(&group);
        MPI_Request barrier{};
        MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
        for (int done = 0; done == 0; MPI_Test(&barrier, &done, MPI_STATUS_IGNORE)) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
}

/// This rank's run of the rows.
inline SparseMatrix<> own_rows(const SparseMatrix<>& all, mpi::Communicator& ranks) {
    const Part part = ranks.part();
    SparseMatrix<> share(all.columns());
    for (std::size_t row = part.start(part.index, all.rows()); row < part.start(part.index + 1, all.rows()); ++row) {
        share.add_row(all.row(row), row_weight(all, row));
    }
    return share;
}

}  // namespace catmotif::test
