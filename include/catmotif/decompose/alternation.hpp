#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/decompose/group_matrix.hpp>
#include <catmotif/decompose/initializers.hpp>
#include <catmotif/decompose/objective.hpp>

namespace catmotif::detail {

/// The rank-one step on the rows left in a group.
class Alternation {
public:
    explicit Alternation(GroupMatrix& group) noexcept : group_(&group) {}

    /// Solves for x and y in turn until the objective stops rising. Neither ends empty, and x is the best for y.
    void run(RowGroup& rows, Start start, Random& random, const ObjectiveRef& goal) {
        pattern_.clear();
        start(rows, random, pattern_);
        check_start();
        double value = solve_presence(goal);
        if (presence_.empty()) {
            value = restart(goal);
        }
        while (solve_pattern(goal)) {
            const double next = solve_presence(goal);
            if (presence_.empty()) {
                restart(goal);
                return;
            }
            if (!(next > value)) {
                return;
            }
            value = next;
        }
    }

    /// x, as rows of the group, with each one's overlap with y.
    [[nodiscard]] std::span<const Id> presence() const noexcept { return presence_; }
    [[nodiscard]] std::span<const Id> overlaps() const noexcept { return overlaps_; }
    /// y, as columns of the group.
    [[nodiscard]] std::span<const Id> pattern() const noexcept { return pattern_; }

private:
    struct Level {
        Weight score = 0;
        Weight size = 0;
    };

    /// An initializer is a user's code: its columns must exist, and count once.
    void check_start() {
        ColumnMarks& marks = group_->marks();
        std::size_t kept = 0;
        for (const Id column : pattern_) {
            if (column >= group_->columns()) {
                throw RangeError("the initializer gave column " + std::to_string(column) + " for a group of " +
                                 std::to_string(group_->columns()) + " columns");
            }
            pattern_[kept] = column;
            kept += marks.has(column) ? 0U : 1U;
            marks.set({&column, 1}, true);
        }
        pattern_.resize(kept);
        marks.set(pattern_, false);
    }

    double restart(const ObjectiveRef& goal) {
        const Id first = group_->first_row();
        pattern_.assign(group_->row(first).begin(), group_->row(first).end());
        const double value = solve_presence(goal);
        if (presence_.empty()) {
            presence_.push_back(first);
            overlaps_.push_back(static_cast<Id>(pattern_.size()));
        }
        return value;
    }

    /// Sets x from Ay, and returns the objective.
    double solve_presence(const ObjectiveRef& goal) {
        const std::size_t size = pattern_.size();
        const std::uint64_t least = goal.least_score(size);
        group_->overlapping(pattern_, std::max<std::uint64_t>(least, 1), presence_, overlaps_);
        if (least == 0) {
            keep_best_rows(goal);
        }
        Weight covered = 0;
        Weight weight = 0;
        for (std::size_t at = 0; at < presence_.size(); ++at) {
            covered += group_->weight(presence_[at]) * overlaps_[at];
            weight += group_->weight(presence_[at]);
        }
        return weight == 0 ? 0 : goal(covered, weight, size);
    }

    void keep_best_rows(const ObjectiveRef& goal) {
        levels_.resize(pattern_.size());
        for (std::size_t at = 0; at < levels_.size(); ++at) {
            levels_[at] = {levels_.size() - at, 0};
        }
        for (std::size_t at = 0; at < presence_.size(); ++at) {
            levels_[levels_.size() - overlaps_[at]].size += group_->weight(presence_[at]);
        }
        const Weight least =
            best_cutoff([&](Weight covered, Weight rows) { return goal(covered, rows, pattern_.size()); });
        std::size_t kept = 0;
        for (std::size_t at = 0; at < presence_.size(); ++at) {
            presence_[kept] = presence_[at];
            overlaps_[kept] = overlaps_[at];
            kept += overlaps_[at] >= least ? 1U : 0U;
        }
        presence_.resize(kept);
        overlaps_.resize(kept);
    }

    /// Sets y from Aᵀx, and returns whether it changed.
    bool solve_pattern(const ObjectiveRef& goal) {
        const ColumnTally& tally = group_->tally(presence_);
        Weight least = goal.least_score(tally.weight());
        if (least == 0) {
            levels_.clear();
            for (const Id column : tally.columns()) {
                levels_.push_back({tally[column], 1});
            }
            radix_sort(levels_, [](const Level& level) { return ~level.score; });
            least = best_cutoff([&](Weight covered, Weight columns) { return goal(covered, tally.weight(), columns); });
        }
        tally.select(least, next_);
        const auto stays = [&](Id column) { return tally[column] >= least; };
        if (next_.empty() ||
            (next_.size() == pattern_.size() && std::all_of(pattern_.begin(), pattern_.end(), stays))) {
            return false;
        }
        pattern_.swap(next_);
        return true;
    }

    /// The last score of the best prefix of `levels_`, which fall by score.
    [[nodiscard]] Weight best_cutoff(FunctionRef<double(Weight, Weight)> value_of) const {
        Weight cutoff = std::numeric_limits<Weight>::max();
        double best = -std::numeric_limits<double>::infinity();
        Weight covered = 0;
        Weight size = 0;
        for (std::size_t at = 0; at < levels_.size(); ++at) {
            covered += levels_[at].score * levels_[at].size;
            size += levels_[at].size;
            if (levels_[at].size != 0 && (at + 1 == levels_.size() || levels_[at + 1].score != levels_[at].score)) {
                if (const double value = value_of(covered, size); value > best) {
                    best = value;
                    cutoff = levels_[at].score;
                }
            }
        }
        return cutoff;
    }

    GroupMatrix* group_;
    std::vector<Id> presence_;
    std::vector<Id> overlaps_;
    std::vector<Id> pattern_;
    std::vector<Id> next_;
    std::vector<Level> levels_;
};

}  // namespace catmotif::detail
