#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/matrix/binary_matrix.hpp>
#include <catmotif/matrix/sparse_view.hpp>

namespace catmotif {

namespace detail {
/// Passed by library code whose arrays are right by construction, to skip checking them.
struct Trusted {};
}  // namespace detail

/// A binary matrix that owns its compressed rows. Memory follows the ones, whatever the number of columns.
template <IndexType IndexT = std::uint32_t>
class SparseMatrix {
public:
    using Index = IndexT;

    SparseMatrix() = default;

    /// No rows yet, and at least `columns` columns. Throws LimitError if `Index` cannot number them.
    explicit SparseMatrix(std::size_t columns) : columns_(columns) { detail::check_column_count<Index>(columns); }

    /// From each row's columns, as `add_row` takes them: `{{0, 2}, {1}}`.
    SparseMatrix(std::initializer_list<std::initializer_list<Index>> rows) {
        for (const std::initializer_list<Index>& row : rows) {
            add_row(row);
        }
    }

    /// Takes over compressed-row arrays, checked as SparseView checks them.
    SparseMatrix(std::size_t columns, std::vector<std::size_t> offsets, std::vector<Index> indices,
                 std::vector<Weight> weights = {})
        : SparseMatrix(detail::Trusted{}, columns, std::move(offsets), std::move(indices), std::move(weights)) {
        if (SparseView<Index>(columns_, offsets_, indices_, weights_).ones() != indices_.size()) {
            throw RangeError("offsets must start at 0 and end at the number of indices");
        }
    }

    SparseMatrix(detail::Trusted /*unused*/, std::size_t columns, std::vector<std::size_t> offsets,
                 std::vector<Index> indices, std::vector<Weight> weights = {}) noexcept
        : columns_(columns), offsets_(std::move(offsets)), indices_(std::move(indices)), weights_(std::move(weights)) {}

    /// A copy of any other binary matrix.
    template <BinaryMatrix Other>
    explicit SparseMatrix(const Other& other) : SparseMatrix(other.columns()) {
        offsets_.reserve(other.rows() + 1);
        for (std::size_t i = 0; i < other.rows(); ++i) {
            add_row(other.row(i), row_weight(other, i));
        }
    }

    /// Appends a row, and widens the matrix to hold it. Columns come in any order, and a repeat counts once. Throws
    /// RangeError for a negative column and LimitError for one that `Index` cannot hold; the matrix is then unchanged.
    template <std::ranges::input_range Row = std::initializer_list<Index>>
    requires IndexType<std::ranges::range_value_t<Row>>
    void add_row(const Row& row, Weight weight = 1) {
        detail::check_weight(weight, rows());
        const std::size_t start = indices_.size();
        try {
            for (const auto column : row) {
                if (std::cmp_less(column, 0)) {
                    detail::check_column(column, rows(), columns_);
                }
                indices_.push_back(detail::checked_cast<Index>(column, "a column index"));
            }
            close_row(start, weight);
        } catch (...) {
            indices_.resize(start);
            throw;
        }
    }

    /// Sets one positive weight for each row, or clears them if given none. Throws ArgumentError otherwise.
    void set_weights(std::vector<Weight> weights) {
        detail::check_weights(weights, rows());
        weights_ = std::move(weights);
    }

    [[nodiscard]] std::size_t rows() const noexcept { return offsets_.empty() ? 0 : offsets_.size() - 1; }
    [[nodiscard]] std::size_t columns() const noexcept { return columns_; }
    [[nodiscard]] std::size_t ones() const noexcept { return indices_.size(); }
    [[nodiscard]] std::span<const Index> row(std::size_t i) const noexcept {
        return {indices_.data() + offsets_[i], indices_.data() + offsets_[i + 1]};
    }
    [[nodiscard]] std::span<const Weight> weights() const noexcept { return weights_; }
    [[nodiscard]] std::span<const std::size_t> offsets() const noexcept { return offsets_; }
    [[nodiscard]] std::span<const Index> indices() const noexcept { return indices_; }

    bool operator==(const SparseMatrix&) const = default;

private:
    void close_row(std::size_t start, Weight weight) {
        const auto first = indices_.begin() + static_cast<std::ptrdiff_t>(start);
        if (std::adjacent_find(first, indices_.end(), std::greater_equal<>()) != indices_.end()) {
            std::sort(first, indices_.end());
            indices_.erase(std::unique(first, indices_.end()), indices_.end());
        }
        if (indices_.size() > start) {
            const auto last = static_cast<std::uint64_t>(indices_.back());
            columns_ = std::max<std::size_t>(columns_, detail::checked_add(last, 1, "the number of columns"));
        }
        if (weight != 1 || !weights_.empty()) {
            weights_.resize(rows(), 1);
            weights_.push_back(weight);
        }
        offsets_.push_back(indices_.size());
    }

    std::size_t columns_ = 0;
    std::vector<std::size_t> offsets_{0};
    std::vector<Index> indices_;
    std::vector<Weight> weights_;
};

}  // namespace catmotif
