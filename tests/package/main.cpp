#include <catmotif/catmotif.hpp>

catmotif::SparseMatrix<> three_rows();

int main() {
    const catmotif::Decomposition<> result = catmotif::decompose(three_rows(), {.radius = 1});
    return result.patterns().rows() == 2 ? 0 : 1;
}
