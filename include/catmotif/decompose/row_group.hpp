#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/random.hpp>
#include <catmotif/decompose/column_tally.hpp>
#include <catmotif/decompose/common_columns.hpp>
#include <catmotif/decompose/group_matrix.hpp>

namespace catmotif {

/// What an initializer sees: the distinct, weighted rows that are left to split at one node of the tree. Rows and
/// columns are numbered within the group, and the rows may have been XORed with a pattern above. Each step of a long
/// chain asks an initializer again, so one that reads all of `rows()` is slow on large data; the other members are
/// quick.
class RowGroup {
public:
    using Id = detail::Id;

    explicit RowGroup(detail::GroupMatrix& matrix) noexcept : matrix_(&matrix), common_(matrix) {}

    /// The number of rows left: at least 1.
    [[nodiscard]] std::size_t size() const noexcept { return matrix_->left(); }
    /// Every column is below this.
    [[nodiscard]] std::size_t columns() const noexcept { return matrix_->columns(); }
    /// The rows left, rising. Costs O(size).
    [[nodiscard]] std::span<const Id> rows() { return matrix_->rows(); }
    /// The columns of a row, in no order. No row is empty.
    [[nodiscard]] std::span<const Id> row(Id row) const noexcept { return matrix_->row(row); }
    [[nodiscard]] Weight weight(Id row) const noexcept { return matrix_->weight(row); }
    /// The weight of all the rows left.
    [[nodiscard]] Weight weight() const noexcept { return matrix_->weight(); }
    /// The weight of the rows left that have a column.
    [[nodiscard]] Weight count(Id column) const noexcept { return matrix_->count(column); }

    /// The first of the heaviest rows.
    [[nodiscard]] Id heaviest_row() {
        if (by_weight_.empty()) {
            by_weight_.assign(rows().rbegin(), rows().rend());
            detail::radix_sort(by_weight_, [&](Id row) { return weight(row); });
        }
        while (!matrix_->is_left(by_weight_.back())) {
            by_weight_.pop_back();
        }
        return by_weight_.back();
    }

    /// A row drawn by weight.
    [[nodiscard]] Id random_row(Random& random) {
        if (drawn_.empty() || weight() <= running_weights_.back() / 2) {
            drawn_.assign(rows().begin(), rows().end());
            running_weights_.resize(drawn_.size());
            Weight sum = 0;
            std::transform(drawn_.begin(), drawn_.end(), running_weights_.begin(),
                           [&](Id row) { return sum += weight(row); });
        }
        while (true) {
            const Weight copy = random.below(running_weights_.back());
            // Each row has at least one copy, which bounds the search: wholly, where no row has more.
            const Weight extra = running_weights_.back() - drawn_.size();
            const Weight* const sums = running_weights_.data();
            const Weight* const hit = std::upper_bound(sums + (copy - std::min(copy, extra)),
                                                       sums + std::min<Weight>(copy, drawn_.size()), copy);
            if (const Id row = drawn_[static_cast<std::size_t>(hit - sums)]; matrix_->is_left(row)) {
                return row;
            }
        }
    }

    /// Appends to `sample` the rows that have a column or, of more than `most`, an even spread of up to that many.
    void sample_rows_with(Id column, std::size_t most, std::vector<Id>& sample) {
        const std::span<const Id> all = matrix_->rows_with(column, most);
        const std::size_t step = detail::divide_up(all.size(), std::max<std::size_t>(most, 1));
        for (std::size_t at = 0; at < all.size(); at += step) {
            if (matrix_->is_left(all[at])) {
                sample.push_back(all[at]);
            }
        }
    }

    /// The columns that more than half of the weight has, and then the commonest of the others, if any.
    [[nodiscard]] std::span<const Id> common_columns() { return common_.find(); }

    /// The weighted column counts of some rows, good until the next call of this or `centre`.
    [[nodiscard]] const detail::ColumnTally& tally(std::span<const Id> rows) { return matrix_->tally(rows); }

    /// Replaces `pattern` by the centre of some rows: their rounded mean or, where that is empty, their columns of
    /// above-average count.
    void centre(std::span<const Id> rows, std::vector<Id>& pattern) {
        const detail::ColumnTally& tally = matrix_->tally(rows);
        tally.select(tally.weight() / 2 + 1, pattern);
        if (pattern.empty() && !rows.empty()) {
            Weight sum = 0;
            for (const Id column : tally.columns()) {
                sum += tally[column];
            }
            tally.select(sum / tally.columns().size() + 1, pattern);
        }
    }

    /// An empty list that keeps its memory between calls.
    [[nodiscard]] std::vector<Id>& scratch() noexcept {
        scratch_.clear();
        return scratch_;
    }

    /// Forgets what it has worked out. The engine calls this when the group has been loaded anew.
    void reset() noexcept {
        by_weight_.clear();
        drawn_.clear();
        common_.reset();
    }

private:
    detail::GroupMatrix* matrix_;
    std::vector<Id> by_weight_;
    std::vector<Id> drawn_;
    std::vector<Weight> running_weights_;
    detail::CommonColumns common_;
    std::vector<Id> scratch_;
};

}  // namespace catmotif
