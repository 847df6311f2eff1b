#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>

#include <catmotif/core/error.hpp>
#include <catmotif/matrix/binary_matrix.hpp>

namespace catmotif {

/// A binary matrix over compressed-row arrays that someone else owns, and that must outlive it.
template <IndexType IndexT = std::uint32_t, IndexType Offset = std::size_t>
class SparseView {
public:
    using Index = IndexT;

    /// Row i has ones in `indices[offsets[i]]` up to `indices[offsets[i + 1]]`, strictly rising. Checks all of this
    /// in O(ones): throws RangeError for an offset or column out of range, and ArgumentError for the rest.
    SparseView(std::size_t columns, std::span<const Offset> offsets, std::span<const Index> indices,
               std::span<const Weight> weights = {})
        : columns_(columns), offsets_(offsets), indices_(indices), weights_(weights) {
        if (offsets.empty()) {
            throw ArgumentError("offsets is empty; it needs one more entry than there are rows");
        }
        detail::check_column_count<Index>(columns);
        detail::check_weights(weights, rows());
        if (std::cmp_less(offsets.front(), 0) || std::cmp_greater(offsets.back(), indices.size()) ||
            !std::is_sorted(offsets.begin(), offsets.end())) {
            throw RangeError("offsets must never fall, and must lie from 0 to " + std::to_string(indices.size()) +
                             ", the number of indices");
        }
        for (std::size_t i = 0; i < rows(); ++i) {
            check_row(i);
        }
    }

    [[nodiscard]] std::size_t rows() const noexcept { return offsets_.size() - 1; }
    [[nodiscard]] std::size_t columns() const noexcept { return columns_; }
    [[nodiscard]] std::size_t ones() const noexcept {
        return static_cast<std::size_t>(offsets_.back() - offsets_.front());
    }
    [[nodiscard]] std::span<const Index> row(std::size_t i) const noexcept {
        return {indices_.data() + offsets_[i], indices_.data() + offsets_[i + 1]};
    }
    [[nodiscard]] std::span<const Weight> weights() const noexcept { return weights_; }

private:
    void check_row(std::size_t i) const {
        const std::span<const Index> ones = row(i);
        if (std::adjacent_find(ones.begin(), ones.end(), std::greater_equal<>()) != ones.end()) {
            throw ArgumentError("the columns of row " + std::to_string(i) +
                                " are not strictly rising; sort them, or copy the rows into a SparseMatrix");
        }
        if (!ones.empty()) {
            detail::check_column(ones.front(), i, columns_);
            detail::check_column(ones.back(), i, columns_);
        }
    }

    std::size_t columns_;
    std::span<const Offset> offsets_;
    std::span<const Index> indices_;
    std::span<const Weight> weights_;
};

}  // namespace catmotif
