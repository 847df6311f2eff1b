#pragma once

#include <cstdint>

#include <catmotif/core/error.hpp>
#include <catmotif/core/linkage.hpp>
#include <catmotif/core/random.hpp>
#include <catmotif/decompose/assembled.hpp>
#include <catmotif/decompose/initializers.hpp>
#include <catmotif/decompose/metric.hpp>
#include <catmotif/decompose/objective.hpp>
#include <catmotif/decompose/options.hpp>
#include <catmotif/decompose/runtime.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// How each rank-one step is taken.
struct StepPolicies {
    Start start;
    ObjectiveRef goal;
    std::uint64_t seed = default_seed;
    bool central = false;  ///< As the initializer declares.
};

/// Everything about a decomposition but its rows and radius, with the policies borrowed and their types erased.
struct Job {
    StepPolicies policies;
    Metric metric;
    bool refines = true;
    std::uint64_t pattern_cost = 0;
    Runtime runtime{};
};

/// Throws ArgumentError for options that contradict each other or the distance.
[[nodiscard]] inline Job make_job(const StepPolicies& policies, const Metric& metric, const DecomposeOptions& options) {
    if (options.radius && options.max_patterns != 0) {
        throw ArgumentError("give a radius or a number of patterns, not both");
    }
    metric.check(options.radius.value_or(0));
    if (options.pattern_cost != 0 && !options.refine) {
        throw ArgumentError("a pattern cost acts in refinement, so refinement cannot be off");
    }
    return {policies, metric, options.refine, options.pattern_cost, runtime_of(options)};
}

/// Decomposes to the radius or the number of patterns in `options`, or else to the radius that `choose_radius` gives.
[[nodiscard]] CATMOTIF_ENTRY Assembled decompose_rows(WeightedRows given, Job job, const DecomposeOptions& options);

[[nodiscard]] CATMOTIF_ENTRY RadiusChoice choose_radius(const WeightedRows& rows, const Job& job);

}  // namespace catmotif::detail
