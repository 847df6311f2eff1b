#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/types.hpp>
#include <catmotif/decompose/column_tally.hpp>
#include <catmotif/decompose/group_rows.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// The rows at one node of the tree, renumbered and indexed by column. The whole chain of A₀s uses one index: rows
/// that leave are dropped from a column's list when it is next read. It keeps its memory from one load to the next.
class GroupMatrix {
public:
    /// Takes the rising `members` of `list`, each XOR `base`, over columns below `columns`. The base gets the first
    /// numbers. The list must outlive the load.
    void load(const RowList& list, std::span<const Weight> weights, std::size_t columns, std::span<const Id> members,
              std::span<const Id> base) {
        if (base.empty() && members.size() == list.rows()) {
            ones_.borrow(list, columns);
        } else {
            ones_.copy(list, columns, members, base);
        }
        members_.assign(members.begin(), members.end());
        weights_.resize(members.size());
        std::transform(members.begin(), members.end(), weights_.begin(), [&](Id member) { return weights[member]; });
        weight_ = std::accumulate(weights_.begin(), weights_.end(), Weight{0});
        rows_.resize(members.size());
        std::iota(rows_.begin(), rows_.end(), 0U);
        left_ = members.size();
        first_ = 0;
        ones_removed_ = read_ = 0;
        overlaps_.assign(members.size(), 0);
        grow(touched_, members.size() + 1);
        tally_.make_room(ones_.columns());
        marks_.make_room(ones_.columns());
        index_columns();
    }

    [[nodiscard]] std::size_t loaded() const noexcept { return members_.size(); }
    [[nodiscard]] std::size_t left() const noexcept { return left_; }
    [[nodiscard]] std::size_t columns() const noexcept { return ones_.columns(); }
    [[nodiscard]] std::size_t ones() const noexcept { return ones_.ids().size(); }
    /// Whether the searches since the load have read far more than the rows that they took away.
    [[nodiscard]] bool crawls() const noexcept { return read_ > 10 * ones_removed_ + ones() + 4096; }
    [[nodiscard]] bool is_left(Id row) const noexcept { return overlaps_[row] != gone; }
    [[nodiscard]] std::span<const Id> row(Id row) const noexcept { return ones_.row(row); }
    [[nodiscard]] Weight weight(Id row) const noexcept { return weights_[row]; }
    [[nodiscard]] Weight weight() const noexcept { return weight_; }
    [[nodiscard]] Weight count(Id column) const noexcept { return counts_[column]; }
    /// The numbers that a row and a column had when they were loaded.
    [[nodiscard]] Id member(Id row) const noexcept { return members_[row]; }
    [[nodiscard]] Id global(Id column) const noexcept { return ones_.global(column); }

    [[nodiscard]] std::span<const Id> rows() {
        if (rows_.size() != left_) {
            std::erase_if(rows_, [&](Id row) { return !is_left(row); });
        }
        return rows_;
    }

    [[nodiscard]] Id first_row() noexcept {
        while (!is_left(first_)) {
            ++first_;
        }
        return first_;
    }

    /// The rows that have a column. A list far longer than `wanted` is not swept, and may hold rows that have left.
    [[nodiscard]] std::span<const Id> rows_with(Id column, std::size_t wanted) noexcept {
        Id* const begin = postings_.data() + starts_[column];
        if (lengths_[column] / 8 <= wanted) {
            const Id* const end =
                std::remove_if(begin, begin + lengths_[column], [&](Id row) { return !is_left(row); });
            lengths_[column] = static_cast<Id>(end - begin);
        }
        return {begin, lengths_[column]};
    }

    /// The column counts of some rows, good until the next call.
    [[nodiscard]] const ColumnTally& tally(std::span<const Id> rows) noexcept {
        tally_.clear();
        for (std::size_t at = 0; at < rows.size(); ++at) {
            ones_.prefetch(rows, at);
            tally_.add(row(rows[at]), weights_[rows[at]]);
            read_ += row(rows[at]).size();
        }
        return tally_;
    }

    /// Replaces `rows` and `scores` by the rows that have at least `least` ≥ 1 of the pattern's columns, and how many.
    /// Such a row must have one of the rarest |pattern| − least + 1, so only those columns bring in rows. Reorders
    /// `pattern`.
    void overlapping(std::span<Id> pattern, std::size_t least, std::vector<Id>& rows, std::vector<Id>& scores) {
        rows.clear();
        scores.clear();
        if (least > std::min(pattern.size(), longest_)) {
            return;
        }
        const std::size_t probes = pattern.size() - least + 1;
        bring_rarest_forward(pattern, probes);
        Id* end = touched_.data();
        for (const Id column : pattern.first(probes)) {
            end = walk<true>(column, end);
        }
        const std::span<const Id> touched(touched_.data(), end);
        add_overlaps(pattern.subspan(probes), touched);
        rows.resize(touched.size());
        scores.resize(touched.size());
        std::size_t kept = 0;
        for (const Id candidate : touched) {
            rows[kept] = candidate;
            scores[kept] = overlaps_[candidate];
            kept += overlaps_[candidate] >= least ? 1U : 0U;
            overlaps_[candidate] = 0;
        }
        rows.resize(kept);
        scores.resize(kept);
    }

    void remove(std::span<const Id> rows) noexcept {
        left_ -= rows.size();
        for (std::size_t at = 0; at < rows.size() && left_ != 0; ++at) {
            ones_.prefetch(rows, at);
            const Weight weight = weights_[rows[at]];
            overlaps_[rows[at]] = gone;
            weight_ -= weight;
            ones_removed_ += row(rows[at]).size();
            for (const Id column : row(rows[at])) {
                counts_[column] -= weight;
            }
        }
    }

    /// Spare marks over the group's columns. Leave them clear.
    [[nodiscard]] ColumnMarks& marks() noexcept { return marks_; }

private:
    static constexpr Id gone = no_id;

    void index_columns() {
        lengths_.assign(columns(), 0);
        for (const Id column : ones_.ids()) {
            ++lengths_[column];
        }
        counts_.assign(lengths_.begin(), lengths_.end());
        starts_.resize(columns());
        std::inclusive_scan(lengths_.begin(), lengths_.end(), starts_.begin(), std::plus<>(), std::size_t{0});
        grow(postings_, ones());
        longest_ = 0;
        for (auto member = static_cast<Id>(left_); member-- > 0;) {
            const std::span<const Id> ids = row(member);
            longest_ = std::max(longest_, ids.size());
            if (columns() > 50'000 && member >= 4) {
                for (const Id column : row(member - 4)) {
                    __builtin_prefetch(&starts_[column]);
                }
                for (const Id column : row(member - 2)) {
                    __builtin_prefetch(&postings_[starts_[column] - 1]);
                }
            }
            for (const Id column : ids) {
                postings_[--starts_[column]] = member;
            }
            if (const Weight more = weights_[member] - 1; more != 0) {
                std::for_each(ids.begin(), ids.end(), [&](Id column) { counts_[column] += more; });
            }
        }
    }

    /// Moves the `count` rarest columns to the front, by a rule that no standard library can vary.
    void bring_rarest_forward(std::span<Id> pattern, std::size_t count) {
        if (count < pattern.size()) {
            sorted_.assign(pattern.begin(), pattern.end());
            radix_sort(sorted_, [&](Id column) { return lengths_[column]; });
            std::copy(sorted_.begin(), sorted_.end(), pattern.begin());
        }
    }

    /// Adds 1 to the overlap of a column's rows: all of them, listing the new ones at `end`, or only those seen before.
    template <bool BringIn>
    Id* walk(Id column, Id* end) noexcept {
        Id* const overlaps = overlaps_.data();
        Id* const begin = postings_.data() + starts_[column];
        Id* kept = begin;
        read_ += lengths_[column];
        for (const Id member : std::span(begin, lengths_[column])) {
            const Id overlap = overlaps[member];
            *kept = member;
            kept += overlap != gone ? 1 : 0;
            if constexpr (BringIn) {
                *end = member;
                end += overlap == 0 ? 1 : 0;
                overlaps[member] = overlap + (overlap != gone ? 1 : 0);
            } else {
                overlaps[member] = overlap + (overlap + 1 > 1 ? 1 : 0);
            }
        }
        lengths_[column] = static_cast<Id>(kept - begin);
        return end;
    }

    /// Counts more columns for the rows brought in, through the columns' lists or the rows' ones, whichever is less.
    void add_overlaps(std::span<const Id> columns, std::span<const Id> rows) noexcept {
        std::size_t listed = 0;
        for (const Id column : columns) {
            listed += lengths_[column];
        }
        if (listed <= rows.size() * (ones() / weights_.size() + 8)) {
            std::for_each(columns.begin(), columns.end(), [&](Id column) { walk<false>(column, nullptr); });
            return;
        }
        marks_.set(columns, true);
        for (const Id member : rows) {
            overlaps_[member] += marks_.overlap(row(member));
        }
        marks_.set(columns, false);
    }

    std::vector<Id> members_;
    std::vector<Weight> weights_;
    GroupRows ones_;
    std::vector<Id> rows_;      ///< Those left, and some that have gone.
    std::vector<Id> overlaps_;  ///< 0 between calls, or `gone`.
    std::size_t left_ = 0;
    std::size_t longest_ = 0;
    std::size_t ones_removed_ = 0;
    std::size_t read_ = 0;
    Weight weight_ = 0;
    Id first_ = 0;

    std::vector<Weight> counts_;
    std::vector<std::size_t> starts_;
    std::vector<Id> lengths_;
    std::vector<Id> postings_;

    std::vector<Id> touched_;
    std::vector<Id> sorted_;
    ColumnTally tally_;
    ColumnMarks marks_;
};

}  // namespace catmotif::detail
