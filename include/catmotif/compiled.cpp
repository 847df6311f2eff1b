// Optional. Where a program defines CATMOTIF_COMPILED, as the CMake target catmotif::compiled does, this unit holds the
// decomposition engine and the matrix reader, so that its other units need not compile them.

#include <catmotif/decompose/entry.hpp>
#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/io/detail/entry.hpp>

namespace catmotif::detail {

template Decomposition<> decompose_matrix(const SparseMatrix<>&, const Job&, const DecomposeOptions&);

}  // namespace catmotif::detail
