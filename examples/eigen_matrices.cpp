// Takes an Eigen matrix in, and gets the factors of A ≈ XYᵀ out as Eigen matrices.
#include <iostream>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/matrix/eigen.hpp>

int main() {
    const Eigen::MatrixXi a{{1, 1, 1, 0, 0, 0}, {0, 0, 0, 1, 1, 1}, {1, 1, 1, 0, 0, 1},
                            {0, 0, 0, 1, 1, 1}, {1, 1, 1, 0, 0, 0}, {0, 0, 0, 0, 1, 1}};

    const catmotif::Decomposition<> result = catmotif::decompose(catmotif::from_eigen(a), {.radius = 1});

    const Eigen::MatrixXi x = result.presence<int>();
    const Eigen::MatrixXi y = result.pattern_matrix<int>();
    std::cout << "X\n" << x << "\n\nY\n" << y << "\n\nA - XY'\n" << a - x.lazyProduct(y.transpose()) << '\n';
}
