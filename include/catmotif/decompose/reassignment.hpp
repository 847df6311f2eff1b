#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/decompose/clustering.hpp>
#include <catmotif/decompose/pattern_search.hpp>

namespace catmotif::detail {

/// The steps of one round of refinement that give rows to other patterns.
class Reassignment {
public:
    Reassignment(Clustering& clustering, const PreparedRows& rows, const Ball& ball, std::uint64_t pattern_cost,
                 const Runtime& runtime)
        : clustering_(&clustering),
          rows_(&rows),
          ball_(&ball),
          pattern_cost_(std::min(pattern_cost, std::uint64_t{1} << 62U)),
          workers_(runtime.workers),
          meter_(runtime.progress, "refining", rows.rows() + clustering.size()),
          index_(clustering.patterns, clustering.sizes, rows.space.size(), ball.reach(), runtime.workers, {},
                 {clustering.homes, clustering.parents}),
          dropped_(clustering.size()),
          searches_(runtime.workers, PatternSearch(index_, ball.metric(), Effort::capped, runtime.set, dropped_)) {}

    /// Moves each row to its nearest pattern.
    void move_rows() {
        Clustering& now = *clustering_;
        parallel_blocks(rows_->rows(), 256, workers_, [&](std::size_t begin, std::size_t end, std::size_t worker) {
            std::vector<Id> inexact(end - begin);
            std::iota(inexact.begin(), inexact.end(), static_cast<Id>(begin));
            std::erase_if(inexact, [&](Id row) { return now.mismatches[row] == 0; });
            searches_[worker].ahead_of(rows_->list, inexact, ball_->reach(), [&](std::size_t at) {
                const Id row = inexact[at];
                const double limit = ball_->metric().below(now.distance(row, *rows_, ball_->metric()));
                const PatternMatch match = searches_[worker].nearest(query(row, limit, ball_->reach()));
                if (match.pattern != no_id) {
                    now.labels[row] = match.pattern;
                    now.mismatches[row] = match.mismatches;
                }
            });
            meter_.advance(end - begin, worker);
        });
    }

    /// Lists each pattern's rows, and returns the patterns that might go, lightest first.
    [[nodiscard]] std::vector<Id> link_members(std::span<const Weight> weights, Id pinned) {
        first_member_.assign(clustering_->size(), no_id);
        resize_large(members_, rows_->rows(), Team(workers_));
        for (auto row = static_cast<Id>(rows_->rows()); row-- > 0;) {
            members_[row].next = std::exchange(first_member_[clustering_->labels[row]], row);
        }
        std::transform(weights.begin(), weights.end(), dropped_.begin(), [](Weight weight) { return weight == 0; });
        std::vector<Id> order = order_by(weights, Direction::rising);
        std::erase_if(order, [&](Id pattern) { return dropped_[pattern] != 0 || pattern == pinned; });
        return order;
    }

    /// Drops, in `order`, each pattern whose rows all fit under others, unless that adds more errors than its
    /// allowance. Workers plan a wave of drops at once; the plans are then checked and carried out in order.
    void drop_patterns(std::span<const Id> order) {
        constexpr std::size_t wave = 1024;
        for (std::size_t start = 0; start < order.size(); start += wave) {
            const std::span<const Id> patterns = order.subspan(start, std::min(wave, order.size() - start));
            const std::vector<Spare> planned = plan_drops(patterns);
            for (std::size_t at = 0; at < patterns.size(); ++at) {
                if (planned[at] && plan_drop(patterns[at], searches_[0])) {
                    drop(patterns[at]);
                }
            }
        }
    }

    /// What a drop leaves of the pattern's allowance; nothing if it cannot be done.
    using Spare = std::optional<std::uint64_t>;

    /// The errors that dropping a pattern may add: its ones and its cost.
    [[nodiscard]] std::uint64_t allowance(Id pattern) const noexcept {
        return clustering_->sizes[pattern] + pattern_cost_;
    }
    [[nodiscard]] bool has_rows(Id pattern) const noexcept { return first_member_[pattern] != no_id; }

    /// Plans the drop of each of `patterns`, which have rows, as if it were the only one.
    [[nodiscard]] std::vector<Spare> plan_drops(std::span<const Id> patterns) {
        std::vector<Spare> planned(patterns.size());
        parallel_blocks(patterns.size(), 64, workers_, [&](std::size_t begin, std::size_t end, std::size_t worker) {
            std::vector<Id> firsts(end - begin);
            std::transform(&patterns[begin], patterns.data() + end, firsts.begin(),
                           [&](Id pattern) { return first_member_[pattern]; });
            searches_[worker].ahead_of(rows_->list, firsts, ball_->reach(), [&](std::size_t at) {
                planned[begin + at] = plan_drop(patterns[begin + at], searches_[worker]);
            });
        });
        meter_.advance(patterns.size());
        return planned;
    }

    /// Appends the pattern that each row would go to in a planned drop.
    void append_refuges(Id pattern, std::vector<Id>& refuges) const {
        for (Id row = first_member_[pattern]; row != no_id; row = members_[row].next) {
            refuges.push_back(members_[row].refuge);
        }
    }

    /// Carries out a planned drop.
    void drop(Id pattern) noexcept {
        dropped_[pattern] = 1;
        for (Id row = first_member_[pattern]; row != no_id;) {
            const Member member = members_[row];
            clustering_->labels[row] = member.refuge;
            clustering_->mismatches[row] = member.mismatches;
            members_[row] = {.next = std::exchange(first_member_[member.refuge], row)};
            row = member.next;
        }
    }

private:
    struct Member {
        Id next = no_id;    ///< The next row of the same pattern.
        Id refuge = no_id;  ///< Where the row would go, once that has been looked up.
        Id mismatches = 0;  ///< With the refuge.
    };

    [[nodiscard]] Query query(Id row, double limit, std::size_t reach) const noexcept {
        return {.ids = rows_->list.row(row),
                .size = rows_->sizes[row],
                .limit = limit,
                .reach = reach,
                .excluded = clustering_->labels[row],
                .excluded_is_row = clustering_->mismatches[row] == 0};
    }

    /// Finds a refuge for each row of a pattern, keeping those that still stand.
    Spare plan_drop(Id pattern, PatternSearch& search) {
        std::uint64_t spare = allowance(pattern);
        for (Id row = first_member_[pattern]; row != no_id; row = members_[row].next) {
            Member& member = members_[row];
            const Weight weight = rows_->weights[row];
            spare += weight * clustering_->mismatches[row];
            if (member.refuge == no_id || dropped_[member.refuge] != 0) {
                const std::size_t reach = std::min<std::uint64_t>(ball_->reach(), spare / weight);
                const PatternMatch match =
                    reach == 0 ? PatternMatch{} : search.nearest(query(row, ball_->radius(), reach));
                member.refuge = match.pattern;
                member.mismatches = match.mismatches;
            }
            if (member.refuge == no_id || weight * member.mismatches > spare) {
                return std::nullopt;
            }
            spare -= weight * member.mismatches;
        }
        return spare;
    }

    Clustering* clustering_;
    const PreparedRows* rows_;
    const Ball* ball_;
    std::uint64_t pattern_cost_;
    std::size_t workers_;
    ProgressMeter meter_;
    PatternIndex index_;
    std::vector<std::uint8_t> dropped_;
    std::vector<PatternSearch> searches_;
    std::vector<Id> first_member_;
    std::vector<Member> members_;
};

}  // namespace catmotif::detail
