#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/decompose/clustering.hpp>
#include <catmotif/decompose/job.hpp>
#include <catmotif/decompose/metric.hpp>
#include <catmotif/decompose/partition.hpp>
#include <catmotif/decompose/prepared_rows.hpp>
#include <catmotif/decompose/pruning.hpp>
#include <catmotif/decompose/reassignment.hpp>
#include <catmotif/decompose/recentre.hpp>

namespace catmotif::detail {

/// A radius that everything is within.
inline constexpr double any_radius = std::numeric_limits<double>::max();

/// Carries out a job. The virtual members are those that need all rows: they take them to be here, and mpi/ overrides
/// them for rows that are shared among ranks.
class Engine {
public:
    explicit Engine(Job job) : job_(std::move(job)) {}
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    [[nodiscard]] const Job& job() const noexcept { return job_; }

    [[nodiscard]] Clustering run(const PreparedRows& rows, double radius) const {
        Clustering clustering = split(rows, radius);
        polish(clustering, rows, radius);
        return clustering;
    }

    [[nodiscard]] virtual Clustering split(const PreparedRows& rows, double radius) const {
        return partition(rows, job_.policies, Ball(job_.metric, radius), job_.runtime);
    }

    /// Refines a tidy clustering in rounds, if the job asks for that.
    void polish(Clustering& clustering, const PreparedRows& rows, double radius) const {
        constexpr int most_rounds = 3;
        const Ball ball(job_.metric, radius);
        if (job_.refines && ball.reach() != 0 && clustering.size() != 0) {
            const std::uint64_t cost = pattern_cost(clustering, rows);
            for (int round = 0; round < most_rounds && refine(clustering, rows, ball, cost, round == 0); ++round) {
            }
        }
    }

    /// Drops the patterns that cost least to lose, until `most` are left.
    virtual void prune(Clustering& clustering, const PreparedRows& rows, std::size_t most) const {
        Pruning(clustering, rows, job_.metric, job_.runtime).run(most);
    }

    /// Tries to bring all rows within `radius` of their patterns, and returns whether they are.
    [[nodiscard]] virtual bool narrow(Clustering& clustering, const PreparedRows& rows, double radius) const {
        return narrow_to(Ball(job_.metric, radius), clustering, rows, job_.runtime);
    }

    /// The least radius that holds.
    [[nodiscard]] virtual double spread(const Clustering& clustering, const PreparedRows& rows) const {
        return clustering.spread(rows, job_.metric);
    }

    /// The weight of each pattern's rows.
    [[nodiscard]] virtual std::vector<Weight> weights(const Clustering& clustering, const PreparedRows& rows) const {
        return clustering.weights(rows);
    }

    /// The sum over all rows, from that over the rows here.
    [[nodiscard]] virtual std::uint64_t total(std::uint64_t own) const { return own; }

    [[nodiscard]] std::uint64_t stored_size(const Clustering& clustering, const PreparedRows& rows) const {
        return std::accumulate(clustering.sizes.begin(), clustering.sizes.end(), total(clustering.errors(rows)));
    }

protected:
    [[nodiscard]] virtual std::uint64_t pattern_cost(const Clustering& /*clustering*/,
                                                     const PreparedRows& /*rows*/) const {
        return job_.pattern_cost;
    }

    virtual void drop(Reassignment& reassignment, std::span<const Weight> sums, Id pinned) const {
        reassignment.drop_patterns(reassignment.link_members(sums, pinned));
    }

    virtual std::size_t recentre(Clustering& clustering, std::span<const std::uint8_t> stale, const PreparedRows& rows,
                                 const Ball& ball) const {
        return detail::recentre(clustering, stale, rows, ball, job_.runtime);
    }

    virtual void tidy(Clustering& clustering, const PreparedRows& /*rows*/) const {
        detail::tidy(clustering, job_.runtime.workers);
    }

private:
    /// One round: moves rows, drops patterns and re-centres. Returns whether it moved so many centres, or dropped so
    /// many patterns, that another round would gain.
    bool refine(Clustering& clustering, const PreparedRows& rows, const Ball& ball, std::uint64_t cost,
                bool first) const {
        const std::size_t count = clustering.size();
        const std::pair before(stored_size(clustering, rows) + Uint128{cost} * count, count);
        // A round only adds patterns, so the rows' labels and mismatches are enough to undo it.
        std::vector<Id> old_labels = clustering.labels;
        std::vector<Id> old_mismatches = clustering.mismatches;
        const Id pinned = reassign(clustering, rows, ball, cost);
        std::vector<std::uint8_t> stale(count, first ? 1 : 0);
        for (std::size_t row = 0; row < old_labels.size() && !first; ++row) {
            if (old_labels[row] != clustering.labels[row]) {
                stale[old_labels[row]] = stale[clustering.labels[row]] = 1;
            }
        }
        if (pinned != no_id) {
            stale[pinned] = 0;
        }
        std::size_t moved = recentre(clustering, stale, rows, ball);
        if (cost_in_use(clustering, rows, cost) >= before) {
            clustering.labels.swap(old_labels);
            clustering.mismatches.swap(old_mismatches);
            moved = 0;
        }
        tidy(clustering, rows);
        return 8 * moved > clustering.size() || 2 * clustering.size() < count;
    }

    /// Moves rows and drops patterns. Returns the pattern of the empty row, which stays as it is, or `no_id`.
    Id reassign(Clustering& clustering, const PreparedRows& rows, const Ball& ball, std::uint64_t cost) const {
        Reassignment reassignment(clustering, rows, ball, cost, job_.runtime);
        reassignment.move_rows();
        // One rank at most has the empty row, and 0 − 1 is `no_id`.
        const auto pinned =
            static_cast<Id>(total(rows.empty_row == no_id ? 0 : clustering.labels[rows.empty_row] + 1) - 1);
        drop(reassignment, weights(clustering, rows), pinned);
        return pinned;
    }

    /// The stored size with `cost` for each pattern, and the number of patterns, counting only those that have rows.
    [[nodiscard]] std::pair<Uint128, std::size_t> cost_in_use(const Clustering& clustering, const PreparedRows& rows,
                                                              std::uint64_t cost) const {
        std::pair<Uint128, std::size_t> sum{total(clustering.errors(rows)), 0};
        const std::vector<Weight> sums = weights(clustering, rows);
        for (std::size_t pattern = 0; pattern < sums.size(); ++pattern) {
            if (sums[pattern] != 0) {
                sum = {sum.first + cost + clustering.sizes[pattern], sum.second + 1};
            }
        }
        return sum;
    }

    Job job_;
};

}  // namespace catmotif::detail
