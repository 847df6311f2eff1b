#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/pages.hpp>
#include <catmotif/core/team.hpp>
#include <catmotif/matrix/binary_matrix.hpp>
#include <catmotif/matrix/column_codes.hpp>
#include <catmotif/matrix/row_copies.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>
#include <catmotif/matrix/used_columns.hpp>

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

/// A matrix as the engines take it: equal rows collapsed into one weighted row, in order of first sight, and the
/// columns in use numbered from 0, rising.
template <IndexType Index>
struct DistinctRows {
    WeightedRows rows{};
    std::vector<Id> distinct_of{};  ///< For each row of the matrix, its distinct row.
    UsedColumns<Index> originals{};
};

/// Gives each id of `list` its number.
inline void renumber(RowList& list, std::span<const Id> numbers, const Team& team) {
    team.for_each(list.ids.size(), [ids = list.ids.data(), numbers](std::size_t at) { ids[at] = numbers[ids[at]]; });
}

/// Fills `list` with the `chosen` rows of a matrix that has hardly more columns than they have ones.
template <ContiguousMatrix Matrix>
[[nodiscard]] UsedColumns<typename Matrix::Index> copy_narrow(const Matrix& matrix, std::span<const Id> chosen,
                                                              RowList& list, const Team& team) {
    using Index = typename Matrix::Index;
    std::vector<std::uint8_t> used = large_vector<std::uint8_t>(matrix.columns(), team);
    team.in_parts(chosen.size(), team.parts(list.ids.size()),
                  [&, flags = used.data()](std::size_t at, std::size_t end, std::size_t /*part*/) {
                      for (Id* next = list.ids.data() + list.offsets[at]; at < end; ++at) {
                          __builtin_prefetch(matrix.row(chosen[std::min(at + 8, end - 1)]).data());
                          for (const Index column : matrix.row(chosen[at])) {
                              *next++ = static_cast<Id>(column);
                              // Writing a flag that is set would take its cache line from the other threads.
                              if (const std::atomic_ref flag(flags[column]);
                                  flag.load(std::memory_order_relaxed) == 0) {
                                  flag.store(1, std::memory_order_relaxed);
                              }
                          }
                      }
                  });
    if (used.empty() || std::memchr(used.data(), 0, used.size()) == nullptr) {
        return UsedColumns<Index>(used.size());
    }
    std::vector<Id> numbers = large_vector<Id>(used.size(), team);
    std::vector<Index> columns = large_vector<Index>(std::accumulate(used.begin(), used.end(), std::size_t{1}), team);
    Id count = 0;
    for (std::size_t column = 0; column < used.size(); ++column) {
        numbers[column] = count;
        columns[count] = static_cast<Index>(column);
        count += used[column];
    }
    columns.pop_back();
    renumber(list, numbers, team);
    return UsedColumns<Index>(std::move(columns));
}

/// The same for any number of columns, by hashing them.
template <ContiguousMatrix Matrix>
[[nodiscard]] UsedColumns<typename Matrix::Index> copy_wide(const Matrix& matrix, std::span<const Id> chosen,
                                                            RowList& list, const Team& team) {
    using Index = typename Matrix::Index;
    ColumnCodes<Index> codes(matrix.columns(), list.ids.size());
    Id* next = list.ids.data();
    for (const Id row : chosen) {
        for (const Index column : matrix.row(row)) {
            *next++ = codes.add(column);
        }
    }
    std::vector<Index> columns = std::move(codes).originals();
    std::vector<Id> order = identity_order(columns.size());
    radix_sort(order, [&](Id code) { return static_cast<std::uint64_t>(columns[code]); });
    renumber(list, inverse_order(order, team), team);
    return UsedColumns<Index>(select<Index>(columns, order, team));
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
    UsedColumns<Index> originals = is_narrow(matrix.columns(), rows.list.ids.size())
                                       ? copy_narrow(matrix, firsts, rows.list, team)
                                       : copy_wide(matrix, firsts, rows.list, team);
    rows.columns = originals.size();
    return {std::move(rows), std::move(copies.distinct_of), std::move(originals)};
}

}  // namespace catmotif::detail
