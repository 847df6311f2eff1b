#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <catmotif/decompose/cut.hpp>
#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/mpi/communicator.hpp>
#include <catmotif/mpi/detail/shared_engine.hpp>
#include <catmotif/mpi/sample.hpp>

namespace catmotif {

namespace detail {

/// Decomposes the distinct rows of all ranks, whose columns agree. The labels are those of `own`.
[[nodiscard]] inline Assembled decompose_shares(WeightedRows own, const SharedEngine& engine,
                                                const DecomposeOptions& options, std::optional<std::size_t> depth) {
    const RoutedRows routed(*engine.whole.ranks, std::move(own), engine.runtime);
    const PreparedRows& rows = routed.rows();
    auto [clustering, radius] = options.radius ? Fitted{engine.run(rows, *options.radius), *options.radius}
                                               : fit_budget(rows, engine, options.max_patterns);
    engine.grow_tree(clustering, rows, radius);
    if (depth && engine.cut(clustering, rows, *depth)) {
        radius = engine.spread(clustering, rows);
    }
    const std::uint64_t errors = engine.whole.errors(clustering, rows);
    std::vector<Label> labels = routed.send_back(clustering.labels);

    // With each pattern as its own only row, the labels that come out are the patterns' final numbers.
    PreparedRows summary{.space = rows.space, .weights = engine.whole.weights(clustering, rows)};
    clustering.labels = identity_order(clustering.size());
    clustering.mismatches.assign(clustering.size(), 0);
    Assembled done = assemble(std::move(clustering), std::move(summary), radius);
    for (Label& label : labels) {
        label = done.labels[label];
    }
    done.labels = std::move(labels);
    done.fit.errors = errors;
    return done;
}

}  // namespace detail

namespace mpi {

/// The rows that a radius is chosen from.
inline constexpr std::uint64_t radius_sample_rows = 2000;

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
        ranks.require_same(share.columns(), "the number of columns");
        ranks.require_same(std::array{std::bit_cast<std::uint64_t>(options.radius.value_or(-1)),
                                      std::uint64_t{options.max_patterns}, std::uint64_t{options.refine},
                                      options.pattern_cost, options.seed, std::uint64_t{depth.value_or(SIZE_MAX)}},
                           "the options");
        if (!options.radius && options.max_patterns == 0) {
            const RadiusChoice choice =
                partitioner.choose_radius(sample(ranks, share, radius_sample_rows, options.seed).rows, options);
            options.radius = choice.radius;
            options.pattern_cost = choice.pattern_cost;
        }
        const detail::SharedEngine engine{partitioner.make_engine(options), {&ranks}};
        detail::DistinctRows<Index> distinct = detail::distinct_rows(share, engine.runtime.workers);
        detail::agree_on_columns(ranks, distinct, share.columns());
        return detail::to_decomposition<Index>(
            detail::decompose_shares(std::move(distinct.rows), engine, options, depth), std::move(distinct.distinct_of),
            distinct.originals, share.columns(), engine.runtime);
    });
}

}  // namespace mpi
}  // namespace catmotif
