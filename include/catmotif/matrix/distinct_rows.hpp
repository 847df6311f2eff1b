#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/matrix/binary_matrix.hpp>
#include <catmotif/matrix/column_codes.hpp>
#include <catmotif/matrix/row_copies.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>

namespace catmotif::detail {

/// A matrix whose rows are arrays, and can be hashed and compared as bytes.
template <class M>
concept ContiguousMatrix = BinaryMatrix<M> && requires(const M& matrix) {
    { matrix.row(0) } -> std::same_as<std::span<const typename M::Index>>;
};

/// `matrix` itself if its rows are arrays, or else a sparse copy.
template <BinaryMatrix Matrix>
[[nodiscard]] decltype(auto) contiguous(const Matrix& matrix) {
    if constexpr (ContiguousMatrix<Matrix>) {
        return (matrix);
    } else {
        return SparseMatrix<typename Matrix::Index>(matrix);
    }
}

template <ContiguousMatrix Matrix>
[[nodiscard]] RowCopies find_copies(const Matrix& matrix, std::size_t workers) {
    return find_copies(
        matrix.rows(), [&](std::size_t row) { return std::as_bytes(matrix.row(row)); }, workers);
}

/// A matrix as the engines take it: equal rows collapsed into one weighted row, in order of first sight, and the
/// columns in use numbered from 0. A row's ids are in no order.
template <IndexType Index>
struct DistinctRows {
    WeightedRows rows{};
    std::vector<Id> distinct_of{};   ///< For each row of the matrix, its distinct row.
    std::vector<Index> originals{};  ///< For each column, the matrix's number for it.
};

/// Costs O(ones). Throws LimitError at 2³² − 2 rows or columns in use, or if the weights' sum passes 64 bits.
template <BinaryMatrix Matrix>
[[nodiscard]] DistinctRows<typename Matrix::Index> distinct_rows(const Matrix& given, std::size_t workers) {
    using Index = typename Matrix::Index;
    const auto& matrix = contiguous(given);
    check_weights(matrix.weights(), matrix.rows());
    static_cast<void>(total_weight(matrix));
    RowCopies copies = find_copies(matrix, workers);

    WeightedRows rows{{}, std::vector<Weight>(copies.first_of.size()), 0};
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
        rows.weights[copies.distinct_of[row]] += row_weight(matrix, row);
    }
    rows.list.offsets.reserve(copies.first_of.size() + 1);
    for (const Id first : copies.first_of) {
        rows.list.offsets.push_back(rows.list.offsets.back() + matrix.row(first).size());
    }
    rows.list.ids.resize(rows.list.offsets.back());
    ColumnCodes<Index> codes(matrix.columns(), rows.list.ids.size());
    Id* next = rows.list.ids.data();
    for (const Id first : copies.first_of) {
        for (const Index column : matrix.row(first)) {
            *next++ = codes.add(column);
        }
    }
    std::vector<Index> originals = std::move(codes).originals();
    rows.columns = originals.size();
    return {std::move(rows), std::move(copies.distinct_of), std::move(originals)};
}

}  // namespace catmotif::detail
