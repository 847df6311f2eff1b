#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/decompose/engine.hpp>

namespace catmotif::detail {

/// Each row's nearest pattern but its own, at any distance. With `only_orphans`, only for rows that have none.
[[nodiscard]] inline std::vector<Match> nearest_others(const Clustering& clustering, const PreparedRows& rows,
                                                       const Engine& engine, Effort effort, bool only_orphans) {
    PatternIndex index(clustering.patterns, clustering.sizes, rows.space.size(), no_id);
    if (only_orphans) {
        index.thin_last_column();
    }
    std::vector<PatternSearch> searches(engine.runtime.workers,
                                        PatternSearch(index, engine.metric, effort, engine.runtime.set));
    std::vector<Match> matches(rows.rows());
    ProgressMeter meter(engine.runtime.progress, "dropping patterns", rows.rows());
    parallel_blocks(rows.rows(), 256, searches.size(), [&](std::size_t begin, std::size_t end, std::size_t worker) {
        for (std::size_t row = begin; row < end; ++row) {
            if (const Id own = clustering.labels[row]; own == no_id || !only_orphans) {
                matches[row] =
                    searches[worker].nearest({.ids = rows.list.row(row), .size = rows.sizes[row], .excluded = own});
                if (matches[row].pattern == no_id) {
                    refuse_distance();
                }
            }
        }
        meter.advance(end - begin, worker);
    });
    return matches;
}

/// Flags up to `count` patterns whose loss adds least to the stored size. A pattern is spared once a flagged one
/// counts on it as a refuge.
[[nodiscard]] inline std::vector<bool> cheapest_patterns(const Clustering& clustering, const PreparedRows& rows,
                                                         const Engine& engine, std::size_t count) {
    const std::vector<Match> refuges = nearest_others(clustering, rows, engine, Effort::capped, false);
    std::vector<std::uint64_t> costs(clustering.size());
    std::transform(clustering.sizes.begin(), clustering.sizes.end(), costs.begin(),
                   [](Id size) { return (std::uint64_t{1} << 63U) - size; });
    std::vector<Id> heaviest(clustering.size(), no_id);
    for (Id row = 0; row < rows.rows(); ++row) {
        const Id pattern = clustering.labels[row];
        costs[pattern] += rows.weights[row] * refuges[row].mismatches - rows.weights[row] * clustering.mismatches[row];
        if (heaviest[pattern] == no_id || rows.weights[row] > rows.weights[heaviest[pattern]]) {
            heaviest[pattern] = row;
        }
    }
    std::vector<bool> dropped(clustering.size());
    std::vector<bool> needed(clustering.size());
    for (const Id pattern : order_by(costs, Direction::rising)) {
        const Id refuge = refuges[heaviest[pattern]].pattern;
        if (count != 0 && !needed[pattern]) {
            --count;
            needed[refuge] = !dropped[refuge];
            dropped[pattern] = true;
        }
    }
    return dropped;
}

/// Drops patterns in waves, each of which costs one search for every row, until `most` are left.
inline void drop_to_budget(Clustering& clustering, const PreparedRows& rows, const Engine& engine, std::size_t most) {
    while (clustering.size() > most) {
        const std::size_t excess = clustering.size() - most;
        const std::size_t wave = std::min(excess, std::max(excess - excess / 4, most / 8));
        const std::vector<bool> dropped = cheapest_patterns(clustering, rows, engine, wave);
        for (Id& label : clustering.labels) {
            label = dropped[label] ? no_id : label;
        }
        tidy(clustering, engine.runtime.workers);
        const Effort effort = clustering.size() <= most ? Effort::exact : Effort::capped;
        const std::vector<Match> matches = nearest_others(clustering, rows, engine, effort, true);
        for (std::size_t row = 0; row < rows.rows(); ++row) {
            if (clustering.labels[row] == no_id) {
                clustering.labels[row] = matches[row].pattern;
                clustering.mismatches[row] = matches[row].mismatches;
            }
        }
    }
}

struct Fitted {
    Clustering clustering{};
    double radius = 0;
};

/// Bisects for the least radius that gives at most `most` patterns. If none does, drops patterns.
[[nodiscard]] inline Fitted fit_budget(const PreparedRows& rows, const Engine& engine, std::size_t most) {
    if (rows.rows() <= most) {
        return {engine.run(rows, 0), 0};
    }
    // Refinement never adds a pattern, so it can wait wherever the splitting alone is within the budget.
    struct Trial {
        Fitted fitted{};
        bool refined = false;
    };
    const auto attempt = [&](double radius) {
        Trial trial{{engine.split(rows, radius), radius}};
        trial.refined = trial.fitted.clustering.size() > most;
        if (trial.refined) {
            engine.polish(trial.fitted.clustering, rows, radius);
        }
        return trial;
    };
    Trial best = attempt(any_radius);
    const bool reachable = best.fitted.clustering.size() <= most;
    if (!reachable) {
        drop_to_budget(best.fitted.clustering, rows, engine, most);
        best.refined = false;
    }
    best.fitted.radius = best.fitted.clustering.spread(rows, engine.metric);
    if (reachable) {
        const Rungs rungs(engine.metric, best.fitted.radius);
        static_cast<void>(first_that(1, rungs.top() + 1, [&](std::size_t rung) {
            Trial trial = attempt(rungs[rung]);
            const bool fits = trial.fitted.clustering.size() <= most;
            if (fits) {
                best = std::move(trial);
            }
            return fits;
        }));
    }
    if (!best.refined) {
        engine.polish(best.fitted.clustering, rows, best.fitted.radius);
    }
    if (!reachable) {
        best.fitted.radius = best.fitted.clustering.spread(rows, engine.metric);
    }
    return std::move(best.fitted);
}

}  // namespace catmotif::detail
