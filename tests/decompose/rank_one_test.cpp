#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

#include <catmotif/decompose/rank_one.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"

namespace catmotif::test {
namespace {

using Presence = std::vector<std::size_t>;
using Side = std::vector<bool>;

/// The definition of one side's solution, on dense vectors: `scores` and `weights` describe its candidates.
Side naive_side(const std::vector<Weight>& scores, const std::vector<Weight>& weights, Weight other, bool discrete) {
    Weight cutoff = other / 2 + 1;
    double best = -1;
    for (Weight least = *std::max_element(scores.begin(), scores.end()); !discrete && least > 0; --least) {
        Weight covered = 0;
        Weight size = 0;
        for (std::size_t at = 0; at < scores.size(); ++at) {
            covered += scores[at] >= least ? scores[at] * weights[at] : 0;
            size += scores[at] >= least ? weights[at] : 0;
        }
        if (const double value = ContinuousObjective{}(covered, size, other); value > best) {
            best = value;
            cutoff = least;
        }
    }
    Side side(scores.size());
    std::transform(scores.begin(), scores.end(), side.begin(), [&](Weight score) { return score >= cutoff; });
    return side;
}

RankOne<> naive_rank_one(const SparseMatrix<>& matrix, const Columns& start, const AnyObjective& objective) {
    const bool discrete = objective.name() == "discrete";
    std::vector<Weight> weights(matrix.rows());
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
        weights[row] = row_weight(matrix, row);
    }
    RankOne<> result{.pattern = start};
    for (double value = -1;;) {
        std::vector<Weight> overlaps(matrix.rows());
        for (std::size_t row = 0; row < matrix.rows(); ++row) {
            for (const std::uint32_t column : result.pattern) {
                overlaps[row] += static_cast<Weight>(std::ranges::count(matrix.row(row), column));
            }
        }
        const Side x = naive_side(overlaps, weights, result.pattern.size(), discrete);
        std::vector<Weight> counts(matrix.columns());
        Weight weight = 0;
        Weight covered = 0;
        result.presence.clear();
        for (std::size_t row = 0; row < matrix.rows(); ++row) {
            if (x[row]) {
                result.presence.push_back(row);
                weight += weights[row];
                covered += weights[row] * overlaps[row];
                std::ranges::for_each(matrix.row(row), [&](std::uint32_t column) { counts[column] += weights[row]; });
            }
        }
        const double next = objective(covered, weight, result.pattern.size());
        if (next <= std::exchange(value, next)) {
            return result;
        }
        const Side y = naive_side(counts, std::vector<Weight>(counts.size(), 1), weight, discrete);
        result.pattern.clear();
        for (std::uint32_t column = 0; column < y.size(); ++column) {
            if (y[column]) {
                result.pattern.push_back(column);
            }
        }
    }
}

}  // namespace

TEST_CASE("the worked rank-one examples") {
    const SparseMatrix<> three{{0, 1, 2}, {0, 1}, {2, 3}};
    CHECK(rank_one_from(three, {0}) == RankOne<>{{0, 1}, {0, 1}});
    CHECK(rank_one_from(three, {0}, ContinuousObjective{}) == RankOne<>{{0, 1}, {0, 1, 2}});

    enum Item : std::uint32_t { bread, butter, cereal, eggs, milk };
    const SparseMatrix<> baskets{{butter, milk, cereal}, {milk, cereal}, {eggs, cereal}, {bread, milk, cereal}};
    CHECK(rank_one(baskets, CenterInit{}) == RankOne<>{{0, 1, 3}, {cereal, milk}});

    CHECK(rank_one(SparseMatrix<>{{0, 1, 2}, {0, 1, 2}, {0, 2, 3}}, CenterInit{}) == RankOne<>{{0, 1, 2}, {0, 1, 2}});
}

TEST_CASE("a rank-one step with no row present starts again from the first row") {
    const SparseMatrix<> matrix{{}, {0, 1}, {2, 3}, {4, 5}, {0, 1}};
    CHECK(rank_one_from(matrix, {0, 2, 4}).presence == Presence{1, 4});
    CHECK(rank_one_from(matrix, {}, ContinuousObjective{}).pattern == Columns{0, 1});
    CHECK(rank_one(SparseMatrix<>{{}, {}}) == RankOne<>{});
    CHECK_THROWS_AS(rank_one_from(matrix, {6}), RangeError);
}

TEST_CASE("the rank-one step equals its definition on dense vectors") {
    const AnyObjective objective(GENERATE("discrete", "continuous"));
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        const SparseMatrix<> matrix = noisy_matrix(seed, 1 + seed % 60, seed % 2 == 0);
        const Columns start = columns_of(matrix.row(seed % matrix.rows() / 2));
        CAPTURE(seed, objective.name());
        if (!start.empty()) {
            CHECK(rank_one_from(matrix, start, objective) == naive_rank_one(matrix, start, objective));
        }
    }
}

TEST_CASE("each initializer starts where its name says") {
    SparseMatrix<> matrix;
    matrix.add_row({0, 1, 2}, 2);
    matrix.add_row({0, 1, 3}, 2);
    matrix.add_row({0, 4, 5}, 3);
    matrix.add_row({6, 7}, 1);
    const auto start_of = [&](const AnyInitializer& initializer, std::uint64_t seed) {
        Columns start;
        const auto spy = [&](RowGroup& group, Random& random, GroupPattern& pattern) {
            initializer(group, random, pattern);
            start = pattern;
        };
        static_cast<void>(rank_one(matrix, spy, DiscreteObjective{}, seed));
        std::sort(start.begin(), start.end());
        return start;
    };
    CHECK(start_of(AnyInitializer("center"), 1) == Columns{0});
    CHECK(start_of(AnyInitializer("separator"), 1) == Columns{0, 1});
    CHECK(start_of(AnyInitializer("row"), 1) == Columns{0, 4, 5});
    std::set<Columns> neighborhoods;
    std::set<Columns> grown;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        neighborhoods.insert(start_of(AnyInitializer("neighborhood"), seed));
        grown.insert(start_of(AnyInitializer("graph-growing"), seed));
    }
    CHECK(neighborhoods == std::set<Columns>{{0, 1}, {6, 7}});
    CHECK(grown == std::set<Columns>{{0, 1}, {0, 4, 5}, {6, 7}});
}

TEST_CASE("a group's common columns follow its rows as they leave") {
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        const detail::WeightedRows rows = detail::distinct_rows(noisy_matrix(3 * seed, 200, true), 1).rows;
        const detail::Team alone;
        detail::GroupMatrix matrix;
        matrix.load(rows.list, rows.weights, rows.columns, detail::identity_order(rows.list.rows()), {}, alone);
        RowGroup group(matrix);
        Random random(seed);
        std::size_t wrong = 0;
        while (group.size() != 0) {
            const Columns left = columns_of(group.rows());
            const detail::ColumnTally& tally = group.tally(left);
            Columns expected;
            tally.select(tally.weight() / 2 + 1, expected);
            Weight commonest_other = 0;
            for (const std::uint32_t column : tally.columns()) {
                commonest_other = std::max(commonest_other, 2 * tally[column] > tally.weight() ? 0 : tally[column]);
            }
            Columns found = columns_of(group.common_columns());
            if (commonest_other != 0) {
                wrong += tally[found.back()] != commonest_other ? 1U : 0U;
                found.pop_back();
            }
            wrong += std::ranges::is_permutation(found, expected) ? 0U : 1U;
            const std::uint32_t leaving = seed % 2 == 0 ? group.random_row(random) : group.heaviest_row();
            matrix.remove({&leaving, 1});
        }
        CAPTURE(seed);
        CHECK(wrong == 0);
    }
}

}  // namespace catmotif::test
