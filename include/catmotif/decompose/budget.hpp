#pragma once

#include <cstddef>
#include <utility>

#include <catmotif/decompose/engine.hpp>
#include <catmotif/decompose/rungs.hpp>

namespace catmotif::detail {

struct Fitted {
    Clustering clustering{};
    double radius = 0;
};

/// Drops to the budget and refines. The radius is what results.
[[nodiscard]] inline Fitted force_budget(Clustering clustering, const PreparedRows& rows, const Engine& engine,
                                         std::size_t most) {
    if (clustering.size() > most) {
        engine.prune(clustering, rows, most);
        engine.polish(clustering, rows, any_radius);
    }
    const double radius = engine.spread(clustering, rows);
    return {std::move(clustering), radius};
}

/// Searches for the least radius that gives at most `most` patterns. If none does, drops patterns.
[[nodiscard]] inline Fitted fit_budget(const PreparedRows& rows, const Engine& engine, std::size_t most) {
    if (engine.total(rows.rows()) <= most) {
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
    best.radius = engine.spread(best.clustering, rows);
    const Rungs rungs(engine.job().metric, best.radius);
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
            if (engine.narrow(dropped.clustering, rows, best.radius) &&
                engine.stored_size(dropped.clustering, rows) < engine.stored_size(best.clustering, rows)) {
                best.clustering = std::move(dropped.clustering);
            }
        }
    }
    return best;
}

}  // namespace catmotif::detail
