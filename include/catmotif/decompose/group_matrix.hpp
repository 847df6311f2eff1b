#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/team.hpp>
#include <catmotif/core/types.hpp>
#include <catmotif/decompose/column_index.hpp>
#include <catmotif/decompose/column_tally.hpp>
#include <catmotif/decompose/group_rows.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// The rows at one node of the tree, renumbered and indexed by column. The whole chain of A₀s uses one index: rows
/// that leave are dropped from a column's list when it is next read. It keeps its memory from one load to the next.
class GroupMatrix {
public:
    /// Takes the rising `members` of `list`, each XOR `base`, over columns below `columns`. The base gets the first
    /// numbers. The list and the team must outlive the load.
    void load(const RowList& list, std::span<const Weight> weights, std::size_t columns, std::span<const Id> members,
              std::span<const Id> base, const Team& team) {
        team_ = &team;
        if (base.empty() && members.size() == list.rows()) {
            ones_.borrow(list, columns);
        } else {
            ones_.copy(list, columns, members, base, team);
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
        marks_.make_room(ones_.columns());
        mean_length_ = ones() / std::max<std::size_t>(left_, 1);
        longest_ = 0;
        for (Id member = 0; member < left_; ++member) {
            longest_ = std::max(longest_, row(member).size());
        }
        index_.build(ones_, team);
        count_columns();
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
        if (index_.length(column) / 8 <= wanted) {
            index_.sweep(column, [&](Id row) { return is_left(row); });
        }
        return index_.rows(column);
    }

    /// The column counts of some rows, good until the next call.
    [[nodiscard]] const ColumnTally& tally(std::span<const Id> rows) {
        const auto add = [&](std::size_t at, std::size_t end, ColumnTally& part) {
            if (ones_.is_wide()) {
                ones_.prefetch_first(rows.subspan(at));
            }
            for (; at < end; ++at) {
                ones_.prefetch(rows, at);
                if (ones_.is_wide() && at + 2 < end) {
                    part.prefetch(row(rows[at + 2]));
                }
                part.add(row(rows[at]), weights_[rows[at]]);
            }
        };
        const ColumnTally& all = tally_.take(rows.size(), rows.size() * mean_length_, columns(), *team_, add);
        read_ += all.ones();
        return all;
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
        const bool nearly_all = index_.length(pattern.first(probes)) >= loaded();
        const std::span<const Id> touched = nearly_all ? count_all(pattern) : count_probed(pattern, probes);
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

    void count_columns() {
        grow(counts_, columns(), *team_);
        team_->for_each(columns(),
                        [&](std::size_t column) { counts_[column] = index_.length(static_cast<Id>(column)); });
        if (weight_ == left_) {
            return;
        }
        const auto add = [&](std::size_t begin, std::size_t end, ColumnTally& part) {
            for (auto member = static_cast<Id>(begin); member < end; ++member) {
                if (weights_[member] != 1) {
                    part.add(row(member), weights_[member] - 1);
                }
            }
        };
        const std::size_t heavy = std::min<Weight>(weight_ - left_, left_);
        const ColumnTally& more = tally_.take(left_, heavy * mean_length_, columns(), *team_, add);
        for (const Id column : more.columns()) {
            counts_[column] += more[column];
        }
    }

    /// Moves the `count` rarest columns to the front, by a rule that no standard library can vary.
    void bring_rarest_forward(std::span<Id> pattern, std::size_t count) {
        if (count < pattern.size()) {
            sorted_.assign(pattern.begin(), pattern.end());
            radix_sort(sorted_, [&](Id column) { return index_.length(column); });
            std::copy(sorted_.begin(), sorted_.end(), pattern.begin());
        }
    }

    /// Counts the overlap of the rows that have one of the first `probes` columns, and returns those rows. The other
    /// columns are counted through their lists or through the rows' ones, whichever is less.
    std::span<const Id> count_probed(std::span<const Id> pattern, std::size_t probes) noexcept {
        Id* const overlaps = overlaps_.data();
        Id* end = touched_.data();
        for (const Id column : pattern.first(probes)) {
            read_ += index_.length(column);
            index_.sweep(column, [&](Id member) {
                *end = member;
                end += overlaps[member] == 0 ? 1 : 0;
                return count_unless_gone(overlaps[member]);
            });
        }
        const std::span<const Id> touched(touched_.data(), end);
        const std::span<const Id> others = pattern.subspan(probes);
        if (const std::size_t listed = index_.length(others); listed <= touched.size() * (mean_length_ + 8)) {
            read_ += listed;
            for (const Id column : others) {
                index_.sweep(column, [overlaps](Id member) {
                    const Id overlap = overlaps[member];
                    overlaps[member] = overlap + (overlap + 1 > 1 ? 1 : 0);
                    return overlap != gone;
                });
            }
            return touched;
        }
        marks_.set(others, true);
        for (const Id member : touched) {
            overlaps_[member] += marks_.overlap(row(member));
        }
        marks_.set(others, false);
        return touched;
    }

    /// Counts the overlap of all rows left, and returns them. Each part of the team takes some columns, and a table.
    std::span<const Id> count_all(std::span<const Id> pattern) {
        const std::size_t listed = index_.length(pattern);
        const std::size_t parts = team_->parts(listed, loaded());
        read_ += listed;
        std::vector<std::vector<Id>> later(parts - 1);
        std::fill(later.begin(), later.end(), overlaps_);
        team_->in_parts(parts, parts, [&](std::size_t /*begin*/, std::size_t /*end*/, std::size_t part) {
            Id* const overlaps = part == 0 ? overlaps_.data() : later[part - 1].data();
            for (std::size_t at = part; at < pattern.size(); at += parts) {
                index_.sweep(pattern[at], [overlaps](Id member) { return count_unless_gone(overlaps[member]); });
            }
        });
        for (const std::vector<Id>& more : later) {
            for (const Id member : rows()) {
                overlaps_[member] += more[member];
            }
        }
        return rows();
    }

    static bool count_unless_gone(Id& overlap) noexcept {
        const bool left = overlap != gone;
        overlap += left ? 1 : 0;
        return left;
    }

    const Team* team_ = nullptr;
    std::vector<Id> members_;
    std::vector<Weight> weights_;
    GroupRows ones_;
    std::vector<Id> rows_;      ///< Those left, and some that have gone.
    std::vector<Id> overlaps_;  ///< 0 between calls, or `gone`.
    std::size_t left_ = 0;
    std::size_t longest_ = 0;
    std::size_t mean_length_ = 0;
    std::size_t ones_removed_ = 0;
    std::size_t read_ = 0;
    Weight weight_ = 0;
    Id first_ = 0;

    std::vector<Weight> counts_;
    ColumnIndex index_;

    std::vector<Id> touched_;
    std::vector<Id> sorted_;
    SharedTally tally_;
    ColumnMarks marks_;
};

}  // namespace catmotif::detail
