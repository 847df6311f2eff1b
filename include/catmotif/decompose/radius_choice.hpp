#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/decompose/engine.hpp>

namespace catmotif {

struct RadiusChoice {
    double radius = 0;
    /// Why, as a clause for people.
    std::string reason{};
};

namespace detail {

/// `count` copies of rows, evenly spread through the weight from a random start; or all, if there are no more.
[[nodiscard]] inline WeightedRows sample_rows(const WeightedRows& rows, Weight count, Random random) {
    const Weight total = std::accumulate(rows.weights.begin(), rows.weights.end(), Weight{0});
    count = std::min(count, total);
    WeightedRows sample{.columns = rows.columns};
    std::size_t row = 0;
    std::size_t last = no_id;
    Weight before = 0;
    for (Weight draw = 0; draw < count; ++draw) {
        const auto start = static_cast<Weight>(Uint128{total} * draw / count);
        const auto stop = static_cast<Weight>(Uint128{total} * (draw + 1) / count);
        for (const Weight copy = start + random.below(stop - start); before + rows.weights[row] <= copy; ++row) {
            before += rows.weights[row];
        }
        if (std::exchange(last, row) != row) {
            sample.list.add(rows.list.row(row));
            sample.weights.push_back(0);
        }
        ++sample.weights.back();
    }
    return sample;
}

/// Tries radii on a sample. The least stored size marks the patterns that pay for themselves; of the radii that come
/// near it, the one with the fewest patterns is the simplest summary.
[[nodiscard]] inline RadiusChoice choose_radius(const WeightedRows& all, const Engine& given) {
    constexpr Weight sample_size = 2000;
    Engine engine = given;
    engine.refines = true;
    engine.thrift = Thrift::stored_size;
    const PreparedRows rows =
        prepare(sample_rows(all, sample_size, Random(engine.policies.seed)), Loners::keep, engine.runtime);

    struct Trial {
        std::size_t rung = 0;
        std::size_t patterns = 0;
        std::uint64_t stored = 0;
    };
    const Rungs rungs(engine.metric, engine.split(rows, any_radius).spread(rows, engine.metric));
    std::vector<Trial> trials;
    for (std::size_t rung = rungs.top();; rung -= std::max<std::size_t>({1, rung / 5, rungs.top() / 32})) {
        const Clustering clustering = engine.run(rows, rungs[rung]);
        trials.push_back({rung, clustering.size(), clustering.stored_size(rows)});
        if (rung <= rungs.top() / 32) {
            break;
        }
    }
    const auto by_size = [](const Trial& a, const Trial& b) { return a.stored < b.stored; };
    Trial best = *std::min_element(trials.begin(), trials.end(), by_size);
    const std::uint64_t allowed = best.stored + best.stored / 20;
    for (const Trial& trial : trials) {
        best = trial.stored <= allowed && trial.patterns < best.patterns ? trial : best;
    }
    // Where no group of the sample needed splitting, leave room for the farther rows that it missed.
    const bool roomy = best.rung == rungs.top() && engine.metric.whole();
    const Weight sampled = std::accumulate(rows.weights.begin(), rows.weights.end(), Weight{0});
    return {rungs[roomy && sampled == sample_size ? best.rung + best.rung / 4 : best.rung],
            "of " + std::to_string(trials.size()) + " radii tried on " + std::to_string(sampled) +
                " rows, it gave the fewest patterns (" + std::to_string(best.patterns) +
                ") with a stored size within 5% of the least"};
}

}  // namespace detail
}  // namespace catmotif
