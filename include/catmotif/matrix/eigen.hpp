#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <Eigen/SparseCore>

#include <catmotif/core/checked.hpp>
#include <catmotif/matrix/binary_matrix.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>
#include <catmotif/matrix/to_eigen.hpp>

namespace catmotif {

/// An Eigen matrix, array, map or expression, sparse or dense.
template <class M>
concept EigenMatrix = std::derived_from<M, Eigen::SparseMatrixBase<M>> || std::derived_from<M, Eigen::DenseBase<M>>;

namespace detail {

/// Calls `visit(row, column)` for each non-zero, in storage order.
template <EigenMatrix Matrix, std::invocable<std::size_t, std::size_t> Visit>
void for_each_nonzero(const Matrix& matrix, Visit visit) {
    for (Eigen::Index outer = 0; outer < matrix.outerSize(); ++outer) {
        if constexpr (std::derived_from<Matrix, Eigen::DenseBase<Matrix>>) {
            for (Eigen::Index inner = 0; inner < matrix.innerSize(); ++inner) {
                const auto [row, column] = Matrix::IsRowMajor ? std::pair(outer, inner) : std::pair(inner, outer);
                if (matrix(row, column) != typename Matrix::Scalar(0)) {
                    visit(static_cast<std::size_t>(row), static_cast<std::size_t>(column));
                }
            }
        } else {
            for (typename Matrix::InnerIterator entry(matrix, outer); entry; ++entry) {
                if (entry.value() != typename Matrix::Scalar(0)) {
                    visit(static_cast<std::size_t>(entry.row()), static_cast<std::size_t>(entry.col()));
                }
            }
        }
    }
}

}  // namespace detail

/// The non-zeros of an Eigen matrix of either storage order, as ones. A stored zero is a zero. Reads the matrix twice.
/// Throws LimitError if `Index` cannot number its columns.
template <IndexType Index = std::uint32_t, EigenMatrix Matrix>
[[nodiscard]] SparseMatrix<Index> from_eigen(const Matrix& matrix) {
    const auto columns = static_cast<std::size_t>(matrix.cols());
    detail::check_column_count<Index>(columns);
    const auto& stored = matrix.eval();
    std::vector<std::size_t> offsets(static_cast<std::size_t>(matrix.rows()) + 2);
    detail::for_each_nonzero(stored, [&](std::size_t row, std::size_t /*column*/) { ++offsets[row + 2]; });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    std::vector<Index> indices(offsets.back());
    detail::for_each_nonzero(
        stored, [&](std::size_t row, std::size_t column) { indices[offsets[row + 1]++] = static_cast<Index>(column); });
    offsets.pop_back();
    return {columns, std::move(offsets), std::move(indices)};
}

}  // namespace catmotif
