#pragma once

#include <span>
#include <utility>

#include <catmotif/core/error.hpp>
#include <catmotif/decompose/assemble.hpp>
#include <catmotif/decompose/budget.hpp>
#include <catmotif/decompose/decomposition.hpp>
#include <catmotif/decompose/distance.hpp>
#include <catmotif/decompose/engine.hpp>
#include <catmotif/decompose/initializers.hpp>
#include <catmotif/decompose/objective.hpp>
#include <catmotif/decompose/options.hpp>
#include <catmotif/decompose/radius_choice.hpp>
#include <catmotif/matrix/distinct_rows.hpp>

namespace catmotif {

namespace detail {

[[nodiscard]] inline Engine make_engine(const StepPolicies& policies, const Metric& metric,
                                        const DecomposeOptions& options) {
    if (options.radius && options.max_patterns != 0) {
        throw ArgumentError("give a radius or a number of patterns, not both");
    }
    metric.check(options.radius.value_or(0));
    if (options.pattern_cost != 0 && !options.refine) {
        throw ArgumentError("a pattern cost acts in refinement, so refinement cannot be off");
    }
    return {policies, metric, options.refine, options.pattern_cost, runtime_of(options)};
}

[[nodiscard]] inline Assembled decompose_rows(WeightedRows given, Engine engine, const DecomposeOptions& options) {
    if (options.max_patterns != 0) {
        PreparedRows rows = prepare(std::move(given), Loners::keep, engine.runtime);
        Fitted fitted = fit_budget(rows, BudgetEngine{engine}, options.max_patterns);
        return assemble(std::move(fitted.clustering), std::move(rows), fitted.radius);
    }
    const RadiusChoice choice = options.radius
                                    ? RadiusChoice{.radius = *options.radius, .pattern_cost = options.pattern_cost}
                                    : choose_radius(given, engine);
    engine.pattern_cost = choice.pattern_cost;
    PreparedRows rows = prepare(std::move(given), Loners::set_aside, engine.runtime);
    Clustering clustering = engine.run(rows, choice.radius);
    return assemble(std::move(clustering), std::move(rows), choice.radius);
}

}  // namespace detail

/// PROXIMUS with a choice of policies, each an object that may hold state.
template <Initializer Init = DefaultInit, Objective Goal = DiscreteObjective, Distance Measure = HammingDistance>
struct Partitioner {
    Init initializer{};
    Goal objective{};
    Measure distance{};

    /// Splits the rows into patterns, with every row within the radius of its own. Time and memory are about linear in
    /// the ones. Throws ArgumentError for bad options, Cancelled when told to stop, and LimitError at 2³² − 2 rows or
    /// columns in use, or when twice the total weight times the columns in use passes 64 bits.
    template <BinaryMatrix Matrix>
    [[nodiscard]] Decomposition<typename Matrix::Index> operator()(const Matrix& matrix,
                                                                   const DecomposeOptions& options = {}) const {
        using Index = typename Matrix::Index;
        const detail::Engine engine = make_engine(options);
        detail::DistinctRows<Index> distinct = detail::distinct_rows(matrix, engine.runtime.workers);
        return detail::to_decomposition<Index>(detail::decompose_rows(std::move(distinct.rows), engine, options),
                                               std::move(distinct.distinct_of), distinct.originals, matrix.columns(),
                                               engine.runtime);
    }

    /// The radius that a call without one uses, and why. It is found on a sample of up to 2,000 rows.
    template <BinaryMatrix Matrix>
    [[nodiscard]] RadiusChoice choose_radius(const Matrix& matrix, const DecomposeOptions& options = {}) const {
        const detail::Engine engine = make_engine(options);
        return detail::choose_radius(detail::distinct_rows(matrix, engine.runtime.workers).rows, engine);
    }

    /// For the library's own use. The engine borrows the policies.
    [[nodiscard]] detail::Engine make_engine(const DecomposeOptions& options) const {
        detail::StepPolicies policies{initializer, detail::ObjectiveRef(objective), options.seed};
        if constexpr (requires { initializer.central(); }) {
            policies.central = initializer.central();
        }
        return detail::make_engine(policies, detail::Metric(distance), options);
    }
};

/// Lets `Partitioner{initializer, objective, distance}` deduce its types, the last two being optional.
template <Initializer Init, Objective Goal = DiscreteObjective, Distance Measure = HammingDistance>
Partitioner(Init, Goal = {}, Measure = {}) -> Partitioner<Init, Goal, Measure>;

/// Decomposes with the default initializer and objective, as Partitioner does.
template <BinaryMatrix Matrix, Distance Measure = HammingDistance>
[[nodiscard]] Decomposition<typename Matrix::Index> decompose(const Matrix& matrix,
                                                              const DecomposeOptions& options = {},
                                                              const Measure& distance = {}) {
    return Partitioner<DefaultInit, DiscreteObjective, Measure>{.distance = distance}(matrix, options);
}

/// The radius that `decompose` uses when it is given none, and why.
template <BinaryMatrix Matrix, Distance Measure = HammingDistance>
[[nodiscard]] RadiusChoice choose_radius(const Matrix& matrix, const DecomposeOptions& options = {},
                                         const Measure& distance = {}) {
    return Partitioner<DefaultInit, DiscreteObjective, Measure>{.distance = distance}.choose_radius(matrix, options);
}

}  // namespace catmotif
