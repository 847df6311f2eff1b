#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <catmotif/decompose/budget.hpp>
#include <catmotif/decompose/cut.hpp>
#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/decompose/radius_choice.hpp>
#include <catmotif/mpi/communicator.hpp>
#include <catmotif/mpi/detail/shared_engine.hpp>

namespace catmotif {

namespace detail {

/// Draws the very sample that one machine would, from the distinct rows of all ranks in order of first sight.
[[nodiscard]] inline RadiusChoice choose_shared_radius(mpi::Communicator& ranks, WeightedRows own, const Job& job) {
    own.weights = RoutedRows(ranks, own, job.runtime).own_weights_at_first_sight();
    const RowTotals totals = totals_of(own);
    const std::vector<Weight> starts = ranks.starts(totals.weight);
    const RowTotals all{starts.back(), ranks.total(totals.ones)};
    WeightedRows sample = sample_rows(own, starts[ranks.rank()], all, Random(job.policies.seed));
    sample.list = gather_rows(ranks, sample.list).list;
    sample.weights = ranks.gather<Weight>(sample.weights).values;
    return choose_radius(std::move(sample), all, job);
}

inline void require_same_options(mpi::Communicator& ranks, const DecomposeOptions& options,
                                 std::optional<std::size_t> depth) {
    ranks.require_same(std::array<std::uint64_t, 6>{std::bit_cast<std::uint64_t>(options.radius.value_or(-1)),
                                                    options.max_patterns, options.refine ? 1U : 0U,
                                                    options.pattern_cost, options.seed, depth.value_or(SIZE_MAX)},
                       "the options");
}

/// Decomposes the distinct rows of all ranks, whose columns agree. The labels are those of `own`.
[[nodiscard]] inline Assembled decompose_shares(mpi::Communicator& ranks, WeightedRows own, const Job& job,
                                                const DecomposeOptions& options, std::optional<std::size_t> depth) {
    const SharedEngine engine(job, ranks);
    const RoutedRows routed(ranks, std::move(own), job.runtime);
    const PreparedRows& rows = routed.rows();
    auto [clustering, radius] = options.radius ? Fitted{engine.run(rows, *options.radius), *options.radius}
                                               : fit_budget(rows, engine, options.max_patterns);
    engine.regrow_small_tree(clustering, rows, radius);
    if (depth && engine.cut(clustering, rows, *depth)) {
        radius = engine.spread(clustering, rows);
    }
    const std::uint64_t errors = engine.total(clustering.errors(rows));
    std::vector<Label> labels = routed.own_labels(clustering.labels);

    // With each pattern as its own only row, the labels that come out are the patterns' final numbers.
    PreparedRows summary{.space = rows.space, .weights = engine.weights(clustering, rows)};
    clustering.labels = identity_order(clustering.size());
    clustering.mismatches.assign(clustering.size(), 0);
    Assembled done = assemble(std::move(clustering), std::move(summary), radius, job.runtime.workers);
    for (Label& label : labels) {
        label = done.labels[label];
    }
    done.labels = std::move(labels);
    done.fit.errors = errors;
    return done;
}

}  // namespace detail

namespace mpi {

/// Exactly what `partitioner.choose_radius` gives for the shares of all ranks, end to end. Collective.
template <BinaryMatrix Matrix, Initializer Init = DefaultInit, Objective Goal = DiscreteObjective,
          Distance Measure = HammingDistance>
[[nodiscard]] RadiusChoice choose_radius(Communicator& ranks, const Matrix& share, const DecomposeOptions& options = {},
                                         const Partitioner<Init, Goal, Measure>& partitioner = {}) {
    if (ranks.size() == 1) {
        return partitioner.choose_radius(share, options);
    }
    return ranks.together([&] {
        detail::require_same_options(ranks, options, {});
        const detail::Job job = partitioner.make_job(options);
        return detail::choose_shared_radius(ranks, detail::distinct_share(ranks, share, job.runtime.workers).rows, job);
    });
}

/// Decomposes the rows of all ranks, of which each gives its own `share`, over the same columns and with the same
/// options. Every true row ends within the radius of its pattern, and equal rows get one label. With `depth`, the tree
/// is then cut there, as by `cut`.
///
/// Every rank gets all patterns, with their whole weights, and the labels of its own share. One rank gets exactly what
/// `partitioner` gives. With more, the result depends on the shares, but not on threads or processors. A rank holds
/// its share, about as many distinct rows again, and all patterns. Collective; all throw what `partitioner` would, and
/// ArgumentError if their columns or options differ.
template <BinaryMatrix Matrix, Initializer Init = DefaultInit, Objective Goal = DiscreteObjective,
          Distance Measure = HammingDistance>
[[nodiscard]] Decomposition<typename Matrix::Index> decompose(Communicator& ranks, const Matrix& share,
                                                              DecomposeOptions options = {},
                                                              const Partitioner<Init, Goal, Measure>& partitioner = {},
                                                              std::optional<std::size_t> depth = {}) {
    using Index = typename Matrix::Index;
    if (ranks.size() == 1) {
        Decomposition<Index> whole = partitioner(share, options);
        return depth ? cut(whole, share, *depth, partitioner.distance, options) : std::move(whole);
    }
    return ranks.together([&] {
        detail::require_same_options(ranks, options, depth);
        detail::Job job = partitioner.make_job(options);
        detail::DistinctRows<Index> distinct = detail::distinct_share(ranks, share, job.runtime.workers);
        if (!options.radius && options.max_patterns == 0) {
            const RadiusChoice choice = detail::choose_shared_radius(ranks, distinct.rows, job);
            options.radius = choice.radius;
            job.pattern_cost = choice.pattern_cost;
        }
        return detail::to_decomposition<Index>(
            detail::decompose_shares(ranks, std::move(distinct.rows), job, options, depth),
            std::move(distinct.distinct_of), distinct.originals, share.columns(), job.runtime);
    });
}

}  // namespace mpi
}  // namespace catmotif
