#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/decompose/engine.hpp>
#include <catmotif/decompose/pruning.hpp>

namespace catmotif::detail {

struct Fitted {
    Clustering clustering{};
    double radius = 0;
};

/// Drops to the budget and refines. The radius is what results.
[[nodiscard]] inline Fitted force_budget(Clustering clustering, const PreparedRows& rows, const Engine& engine,
                                         std::size_t most) {
    if (clustering.size() > most) {
        Pruning(clustering, rows, engine.metric, engine.runtime).run(most);
        engine.polish(clustering, rows, any_radius);
    }
    const double radius = clustering.spread(rows, engine.metric);
    return {std::move(clustering), radius};
}

/// Tries to bring the few rows that lie outside a ball into it, by leaning their patterns toward them.
inline bool narrow_to(const Ball& ball, Clustering& clustering, const PreparedRows& rows, const Runtime& runtime) {
    const RowList members_of = positions_by_label(clustering.labels, clustering.size());
    Centring centring(rows, runtime.set);
    RowList patterns;
    std::vector<Id> pattern;
    for (std::size_t at = 0; at < clustering.size(); ++at) {
        const std::span<const Id> members = members_of.row(at);
        pattern.assign(clustering.patterns.row(at).begin(), clustering.patterns.row(at).end());
        if (!centring.lean(members, pattern, ball)) {
            return false;
        }
        clustering.sizes[at] = rows.space.true_size(pattern);
        centring.record(members, clustering);
        patterns.add(pattern);
    }
    clustering.patterns = std::move(patterns);
    tidy(clustering, runtime.workers);
    return true;
}

/// Searches for the least radius that gives at most `most` patterns. If none does, drops patterns.
[[nodiscard]] inline Fitted fit_budget(const PreparedRows& rows, const Engine& engine, std::size_t most) {
    if (rows.rows() <= most) {
        return {engine.run(rows, 0), 0};
    }
    // Refinement never adds a pattern, so it can wait where the splitting alone is within the budget.
    Fitted best;
    bool refined = false;
    Clustering over;
    const auto fits = [&](double radius) {
        Clustering trial = engine.split(rows, radius);
        const bool needs_refining = trial.size() > most;
        if (needs_refining) {
            engine.polish(trial, rows, radius);
        }
        if (trial.size() > most) {
            over = std::move(trial);
            return false;
        }
        best = {std::move(trial), radius};
        refined = needs_refining;
        return true;
    };
    if (!fits(any_radius)) {
        return force_budget(std::move(over), rows, engine, most);
    }
    best.radius = best.clustering.spread(rows, engine.metric);
    const Rungs rungs(engine.metric, best.radius);
    const std::size_t least = first_that(1, rungs.top() + 1, [&](std::size_t rung) { return fits(rungs[rung]); });
    if (!refined) {
        engine.polish(best.clustering, rows, best.radius);
    }

    // Splitting may stop on its own only at a radius far above what so many patterns need: it then leaves some groups
    // whole and splits others too far. Dropping patterns from a finer result finds the smaller radius.
    if (least >= 6) {
        Clustering finer = engine.run(rows, rungs[least - least / 6]);
        if (finer.size() / 3 <= most) {
            Fitted dropped = force_budget(std::move(finer), rows, engine, most);
            if (dropped.radius < best.radius) {
                return dropped;
            }
            if (narrow_to(Ball(engine.metric, best.radius), dropped.clustering, rows, engine.runtime) &&
                dropped.clustering.stored_size(rows) < best.clustering.stored_size(rows)) {
                best.clustering = std::move(dropped.clustering);
            }
        }
    }
    return best;
}

}  // namespace catmotif::detail
