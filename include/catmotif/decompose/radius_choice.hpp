#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/decompose/engine.hpp>
#include <catmotif/decompose/rungs.hpp>

namespace catmotif::detail {

/// Draws one random copy of a row from each of `count` equal stretches of a `total` weight; or all, if there are no
/// more. Calls `take(row)` for those that fall on the `rows` here, which come after a weight of `before`.
inline void draw_rows(std::size_t rows, FunctionRef<Weight(std::size_t)> weight_of, Weight before, Weight total,
                      Weight count, Random random, FunctionRef<void(std::size_t)> take) {
    count = std::min(count, total);
    std::size_t row = 0;
    for (Weight draw = 0; draw < count; ++draw) {
        const auto start = static_cast<Weight>(Uint128{total} * draw / count);
        const auto stop = static_cast<Weight>(Uint128{total} * (draw + 1) / count);
        const Weight copy = start + random.below(stop - start);
        for (; row < rows && before + weight_of(row) <= copy; ++row) {
            before += weight_of(row);
        }
        if (row < rows && copy >= before) {
            take(row);
        }
    }
}

/// The weight of some rows, and their ones by weight.
struct RowTotals {
    Weight weight = 0;
    std::uint64_t ones = 0;

    /// 2,000 rows, or as few as 500 if they are long.
    [[nodiscard]] Weight sample_size() const noexcept {
        return static_cast<Weight>(std::clamp<Uint128>(Uint128{250'000} * weight / (Uint128{ones} + 1), 500, 2000));
    }
};

/// Throws LimitError as `check_countable` does.
[[nodiscard]] inline RowTotals totals_of(const WeightedRows& rows) {
    check_countable(rows);
    RowTotals totals;
    for (std::size_t row = 0; row < rows.list.rows(); ++row) {
        totals.weight += rows.weights[row];
        totals.ones += rows.weights[row] * rows.list.length(row);
    }
    return totals;
}

/// What falls on `rows` of the sample that a radius is chosen from. They come after a weight of `before` in `all`.
[[nodiscard]] inline WeightedRows sample_rows(const WeightedRows& rows, Weight before, const RowTotals& all,
                                              Random random) {
    WeightedRows sample{.columns = rows.columns};
    std::size_t last = no_id;
    const auto weight_of = [&](std::size_t row) { return rows.weights[row]; };
    draw_rows(rows.list.rows(), weight_of, before, all.weight, all.sample_size(), random, [&](std::size_t row) {
        if (std::exchange(last, row) != row) {
            sample.list.add(rows.list.row(row));
            sample.weights.push_back(0);
        }
        ++sample.weights.back();
    });
    return sample;
}

/// Tries radii on a sample, and weighs stored size against the number of patterns: twice as many must save 6%.
/// Splitting a true group on its noise saves about half of that.
[[nodiscard]] inline RadiusChoice choose_radius(WeightedRows sample, const RowTotals& all, const Job& given) {
    const Weight sample_size = all.sample_size();
    const PreparedRows rows = prepare(std::move(sample), Loners::keep, given.runtime);

    struct Trial {
        std::size_t rung = 0;
        std::size_t patterns = 0;
        std::uint64_t stored = 0;
    };
    const Rungs rungs(given.metric, Engine(given).split(rows, any_radius).spread(rows, given.metric));
    std::vector<Trial> trials;
    for (std::size_t rung = rungs.top();; rung -= std::max<std::size_t>({1, rung / 5, rungs.top() / 32})) {
        trials.push_back({rung});
        if (rung <= rungs.top() / 32) {
            break;
        }
    }
    // The sample is small, so threads gain more from a trial each than from sharing one.
    const Engine engine({.policies = given.policies, .metric = given.metric, .runtime = {.set = given.runtime.set}});
    ProgressMeter meter(given.runtime.progress, "choosing a radius", trials.size());
    const std::size_t workers = workers_for(rows.list.ids.size() * trials.size(), given.runtime.workers);
    parallel_for(trials.size(), workers, [&](std::size_t at, std::size_t worker) {
        const Clustering clustering = engine.run(rows, rungs[trials[at].rung]);
        trials[at].patterns = clustering.size();
        trials[at].stored = engine.stored_size(clustering, rows);
        meter.advance(1, worker);
    });
    // Products alone, so that no processor's logarithm can change the choice. 2^(1/12) is about 1.06.
    const auto cost = [](const Trial& trial) {
        const double square = static_cast<double>(trial.stored) * static_cast<double>(trial.stored);
        const double fourth = square * square;
        return fourth * fourth * fourth * static_cast<double>(trial.patterns);
    };
    const Trial best = *std::min_element(trials.begin(), trials.end(),
                                         [&](const Trial& a, const Trial& b) { return cost(a) < cost(b); });
    // Where no group of the sample needed splitting, leave room for the farther rows that it missed.
    const bool roomy = best.rung == rungs.top() && given.metric.whole();
    const Weight sampled = std::accumulate(rows.weights.begin(), rows.weights.end(), Weight{0});
    const Weight total = all.weight;
    const auto rate = static_cast<std::uint64_t>(Uint128{best.stored} * total /
                                                 std::max<std::uint64_t>(1, 12 * best.patterns * sampled));
    return {rungs[roomy && sampled == sample_size ? best.rung + best.rung / 4 : best.rung],
            "of the radii tried on " + std::to_string(sampled) + (sampled == 1 ? " row" : " rows") +
                ", it best balanced their number of patterns (" + std::to_string(best.patterns) +
                ") against the stored size",
            given.pattern_cost != 0 || !given.refines ? given.pattern_cost : rate};
}

}  // namespace catmotif::detail
