#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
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

/// What a search for a budget asks of all the rows, where those are all here. mpi/ has the same for shared rows.
struct BudgetEngine : Engine {
    static std::uint64_t count(const PreparedRows& rows) { return rows.rows(); }
    static std::uint64_t stored_size(const Clustering& clustering, const PreparedRows& rows) {
        return clustering.stored_size(rows);
    }
    [[nodiscard]] double spread(const Clustering& clustering, const PreparedRows& rows) const {
        return clustering.spread(rows, metric);
    }
    void prune(Clustering& clustering, const PreparedRows& rows, std::size_t most) const {
        Pruning(clustering, rows, metric, runtime).run(most);
    }
    bool narrow(Clustering& clustering, const PreparedRows& rows, double radius) const {
        return narrow_to(Ball(metric, radius), clustering, rows, runtime);
    }
};

/// Drops to the budget and refines. The radius is what results.
template <std::derived_from<Engine> AnyEngine>
[[nodiscard]] Fitted force_budget(Clustering clustering, const PreparedRows& rows, const AnyEngine& engine,
                                  std::size_t most) {
    if (clustering.size() > most) {
        engine.prune(clustering, rows, most);
        engine.polish(clustering, rows, any_radius);
    }
    const double radius = engine.spread(clustering, rows);
    return {std::move(clustering), radius};
}

/// Searches for the least radius that gives at most `most` patterns. If none does, drops patterns.
template <std::derived_from<Engine> AnyEngine>
[[nodiscard]] Fitted fit_budget(const PreparedRows& rows, const AnyEngine& engine, std::size_t most) {
    if (engine.count(rows) <= most) {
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
            if (engine.narrow(dropped.clustering, rows, best.radius) &&
                engine.stored_size(dropped.clustering, rows) < engine.stored_size(best.clustering, rows)) {
                best.clustering = std::move(dropped.clustering);
            }
        }
    }
    return best;
}

}  // namespace catmotif::detail
