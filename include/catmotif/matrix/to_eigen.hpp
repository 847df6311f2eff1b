#pragma once

#include <cstddef>
#include <ranges>
#include <type_traits>

#include <catmotif/core/checked.hpp>
#include <catmotif/matrix/binary_matrix.hpp>

// Eigen takes seconds to compile, so only a program that asks for its matrices need include it.
namespace Eigen {
template <class Scalar, int Options, class StorageIndex>
class SparseMatrix;
}

namespace catmotif {

/// A type for the entries of an Eigen matrix.
template <class T>
concept EigenScalar = std::is_arithmetic_v<T>;

/// Eigen's sparse matrices, stored by columns as is its default, and by rows. To use one, include
/// `<Eigen/SparseCore>`, `matrix/eigen.hpp` or `catmotif.hpp`.
template <EigenScalar Scalar>
using EigenColumns = Eigen::SparseMatrix<Scalar, 0, int>;
template <EigenScalar Scalar>
using EigenRows = Eigen::SparseMatrix<Scalar, 1, int>;

/// A binary matrix as an Eigen matrix of ones, without its weights. Throws LimitError past Eigen's 32-bit indices.
template <EigenScalar Scalar, BinaryMatrix Matrix>
[[nodiscard]] EigenRows<Scalar> to_eigen(const Matrix& matrix) {
    const int rows = detail::checked_cast<int>(matrix.rows(), "the number of rows of an Eigen matrix");
    const int columns = detail::checked_cast<int>(matrix.columns(), "the number of columns of an Eigen matrix");
    std::ptrdiff_t ones = 0;
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
        ones += std::ranges::distance(matrix.row(row));
    }
    EigenRows<Scalar> result(rows, columns);
    result.reserve(detail::checked_cast<int>(ones, "the number of ones of an Eigen matrix"));
    for (int row = 0; row < rows; ++row) {
        result.startVec(row);
        for (const auto column : matrix.row(static_cast<std::size_t>(row))) {
            result.insertBack(row, static_cast<std::ptrdiff_t>(column)) = Scalar(1);
        }
    }
    result.finalize();
    return result;
}

}  // namespace catmotif
