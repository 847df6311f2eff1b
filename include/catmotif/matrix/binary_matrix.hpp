#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <utility>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/types.hpp>

namespace catmotif {

/// An integer type that numbers columns.
template <class T>
concept IndexType = std::integral<T> && !std::same_as<T, bool> && !std::same_as<T, char>;

/// What the algorithms read. `row(i)` lists the columns of row i's ones, strictly rising. `weights()` has one
/// positive weight for each row, or is empty where every weight is 1.
template <class M>
concept BinaryMatrix = IndexType<typename M::Index> && requires(const M& matrix, std::size_t row) {
    { matrix.rows() } -> std::convertible_to<std::size_t>;
    { matrix.columns() } -> std::convertible_to<std::size_t>;
    { matrix.row(row) } -> std::ranges::forward_range;
    { *matrix.row(row).begin() } -> std::convertible_to<typename M::Index>;
    { matrix.weights() } -> std::convertible_to<std::span<const Weight>>;
};

/// The weight of one row.
template <BinaryMatrix Matrix>
[[nodiscard]] Weight row_weight(const Matrix& matrix, std::size_t row) {
    const std::span<const Weight> weights = matrix.weights();
    return weights.empty() ? 1 : weights[row];
}

/// The sum of all rows' weights. Throws LimitError if it passes 64 bits.
template <BinaryMatrix Matrix>
[[nodiscard]] Weight total_weight(const Matrix& matrix) {
    const std::span<const Weight> weights = matrix.weights();
    Weight total = weights.empty() ? matrix.rows() : 0;
    for (const Weight weight : weights) {
        total = detail::checked_add(total, weight, "the sum of the weights");
    }
    return total;
}

namespace detail {

inline void check_weight(Weight weight, std::size_t row) {
    if (weight == 0) {
        throw ArgumentError("row " + std::to_string(row) + " has weight 0; weights are positive integers");
    }
}

inline void check_weights(std::span<const Weight> weights, std::size_t rows) {
    if (!weights.empty() && weights.size() != rows) {
        throw ArgumentError(std::to_string(weights.size()) + " weights were given for " + std::to_string(rows) +
                            " rows; give one for each row, or none");
    }
    for (std::size_t row = 0; row < weights.size(); ++row) {
        check_weight(weights[row], row);
    }
}

template <IndexType Index>
void check_column_count(std::size_t columns) {
    if (columns > 0) {
        static_cast<void>(checked_cast<Index>(columns - 1, "the number of columns"));
    }
}

template <std::integral Column>
void check_column(Column column, std::size_t row, std::size_t columns) {
    if (std::cmp_less(column, 0) || std::cmp_greater_equal(column, columns)) {
        throw RangeError("row " + std::to_string(row) + " has column " + std::to_string(column) +
                         ", which is outside a matrix of " + std::to_string(columns) + " columns");
    }
}

}  // namespace detail
}  // namespace catmotif
