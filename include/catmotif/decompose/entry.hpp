#pragma once

// The definitions of what job.hpp declares. With CATMOTIF_COMPILED, only compiled.cpp may include this.

#include <utility>

#include <catmotif/core/linkage.hpp>
#include <catmotif/decompose/assemble.hpp>
#include <catmotif/decompose/budget.hpp>
#include <catmotif/decompose/engine.hpp>
#include <catmotif/decompose/job.hpp>
#include <catmotif/decompose/radius_choice.hpp>

namespace catmotif::detail {

CATMOTIF_ENTRY RadiusChoice choose_radius(const WeightedRows& rows, const Job& job) {
    const RowTotals all = totals_of(rows);
    return choose_radius(sample_rows(rows, 0, all, Random(job.policies.seed)), all, job);
}

CATMOTIF_ENTRY Assembled decompose_rows(WeightedRows given, Job job, const DecomposeOptions& options) {
    if (options.max_patterns != 0) {
        PreparedRows rows = prepare(std::move(given), Loners::keep, job.runtime);
        list_unshared(rows, Team(job.runtime.workers));
        Fitted fitted = fit_budget(rows, Engine(job), options.max_patterns);
        return assemble(std::move(fitted.clustering), std::move(rows), fitted.radius, job.runtime.workers);
    }
    const RadiusChoice choice = options.radius
                                    ? RadiusChoice{.radius = *options.radius, .pattern_cost = options.pattern_cost}
                                    : choose_radius(given, job);
    job.pattern_cost = choice.pattern_cost;
    PreparedRows rows = prepare(std::move(given), Loners::set_aside, job.runtime);
    Clustering clustering = Engine(job).run(rows, choice.radius);
    return assemble(std::move(clustering), std::move(rows), choice.radius, job.runtime.workers);
}

}  // namespace catmotif::detail
