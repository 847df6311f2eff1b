#pragma once

#include <utility>

#include <catmotif/decompose/assembled.hpp>
#include <catmotif/decompose/decomposition.hpp>
#include <catmotif/decompose/distance.hpp>
#include <catmotif/decompose/initializers.hpp>
#include <catmotif/decompose/job.hpp>
#include <catmotif/decompose/objective.hpp>
#include <catmotif/decompose/options.hpp>
#include <catmotif/matrix/distinct_rows.hpp>

#ifndef CATMOTIF_COMPILED
#include <catmotif/decompose/entry.hpp>
#endif

namespace catmotif {

namespace detail {

template <BinaryMatrix Matrix>
[[nodiscard]] Decomposition<typename Matrix::Index> decompose_matrix(const Matrix& matrix, const Job& job,
                                                                     const DecomposeOptions& options) {
    using Index = typename Matrix::Index;
    DistinctRows<Index> distinct = distinct_rows(matrix, job.runtime.workers);
    return to_decomposition<Index>(decompose_rows(std::move(distinct.rows), job, options),
                                   std::move(distinct.distinct_of), distinct.originals, matrix.columns(), job.runtime);
}

#ifdef CATMOTIF_COMPILED
extern template Decomposition<> decompose_matrix(const SparseMatrix<>&, const Job&, const DecomposeOptions&);
#endif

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
        return detail::decompose_matrix(matrix, make_job(options), options);
    }

    /// The radius that a call without one uses, and why. It is found on a sample of up to 2,000 rows.
    template <BinaryMatrix Matrix>
    [[nodiscard]] RadiusChoice choose_radius(const Matrix& matrix, const DecomposeOptions& options = {}) const {
        const detail::Job job = make_job(options);
        return detail::choose_radius(detail::distinct_rows(matrix, job.runtime.workers).rows, job);
    }

    /// For the library's own use. The job borrows the policies.
    [[nodiscard]] detail::Job make_job(const DecomposeOptions& options) const {
        detail::StepPolicies policies{initializer, detail::ObjectiveRef(objective), options.seed};
        if constexpr (requires { initializer.central(); }) {
            policies.central = initializer.central();
        }
        return detail::make_job(policies, detail::Metric(distance), options);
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
