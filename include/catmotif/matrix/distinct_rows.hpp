#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/pages.hpp>
#include <catmotif/core/team.hpp>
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

/// Fills `list` with the `chosen` rows, numbering columns by first sight, and returns the column of each number. Each
/// part numbers its own; the first part's numbers then take in those of the others.
template <ContiguousMatrix Matrix>
[[nodiscard]] std::vector<typename Matrix::Index> number_columns(const Matrix& matrix, std::span<const Id> chosen,
                                                                 RowList& list, const Team& team) {
    using Index = typename Matrix::Index;
    const std::size_t ones = list.ids.size();
    std::vector<ColumnCodes<Index>> codes(team.parts(ones, 2 * std::min(matrix.columns(), ones)), {0, 0});
    std::vector<std::span<Id>> written(codes.size());
    team.in_parts(chosen.size(), codes.size(), [&](std::size_t begin, std::size_t end, std::size_t part) {
        ColumnCodes<Index> own(matrix.columns(), ones);
        Id* next = list.ids.data() + list.offsets[begin];
        written[part] = {next, list.offsets[end] - list.offsets[begin]};
        for (std::size_t at = begin; at < end; ++at) {
            __builtin_prefetch(matrix.row(chosen[std::min(at + 8, end - 1)]).data());
            for (const Index column : matrix.row(chosen[at])) {
                *next++ = own.add(column);
            }
        }
        codes[part] = std::move(own);
    });
    for (std::size_t part = 1; part < codes.size(); ++part) {
        const std::vector<Index> columns = std::move(codes[part]).originals();
        std::vector<Id> numbers(columns.size());
        std::transform(columns.begin(), columns.end(), numbers.begin(),
                       [&](Index column) { return codes.front().add(column); });
        team.for_each(written[part].size(),
                      [&, ids = written[part].data()](std::size_t at) { ids[at] = numbers[ids[at]]; });
    }
    return std::move(codes.front()).originals();
}

/// Costs O(ones). Throws LimitError at 2³² − 2 rows or columns in use, or if the weights' sum passes 64 bits.
template <BinaryMatrix Matrix>
[[nodiscard]] DistinctRows<typename Matrix::Index> distinct_rows(const Matrix& given, std::size_t workers) {
    using Index = typename Matrix::Index;
    const auto& matrix = contiguous(given);
    check_weights(matrix.weights(), matrix.rows());
    static_cast<void>(total_weight(matrix));
    RowCopies copies = find_copies(matrix, workers);

    const Team team(workers);
    const std::span<const Id> firsts = copies.first_of;
    WeightedRows rows{sized_rows(firsts.size(), team, [&](std::size_t at) { return matrix.row(firsts[at]).size(); }),
                      large_vector<Weight>(firsts.size(), team), 0};
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
        rows.weights[copies.distinct_of[row]] += row_weight(matrix, row);
    }
    std::vector<Index> originals = number_columns(matrix, firsts, rows.list, team);
    rows.columns = originals.size();
    return {std::move(rows), std::move(copies.distinct_of), std::move(originals)};
}

}  // namespace catmotif::detail
