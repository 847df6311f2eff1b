#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <catmotif/decompose/nearest.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"

namespace catmotif::test {
namespace {

/// Has many ties, at different counts of mismatches.
struct CoarseDistance {
    static constexpr bool xor_invariant = true;

    std::size_t operator()(std::size_t a, std::size_t b, std::size_t overlap) const {
        return (a + b - 2 * overlap + 2) / 3;
    }
};

struct MissingShare {
    double operator()(std::size_t row, std::size_t /*pattern*/, std::size_t overlap) const {
        return row == 0 ? 0 : static_cast<double>(row - overlap) / static_cast<double>(row);
    }
};

template <Distance Measure>
void check_against_brute_force(const SparseMatrix<>& patterns, const SparseMatrix<>& rows) {
    NearestPatterns expected;
    for (std::size_t row = 0; row < rows.rows(); ++row) {
        std::pair<double, Label> best(1e300, 0);
        for (Label pattern = 0; pattern < patterns.rows(); ++pattern) {
            best = std::min(best, {naive_distance(rows.row(row), patterns.row(pattern), Measure{}), pattern});
        }
        expected.distances.push_back(best.first);
        expected.labels.push_back(best.second);
    }
    const PatternMatcher<std::uint32_t, Measure> matcher(patterns);
    for (const NearestPatterns& found :
         {matcher(rows), matcher(rows, {.threads = 1, .instruction_set = InstructionSet::portable})}) {
        CHECK(found.labels == expected.labels);
        CHECK(found.distances == expected.distances);
    }
}

}  // namespace

TEMPLATE_TEST_CASE("the nearest pattern equals brute force", "", HammingDistance, JaccardDistance, CoarseDistance,
                   MissingShare) {
    for (std::uint64_t seed = 0; seed < 36; ++seed) {
        CAPTURE(seed);
        const SparseMatrix<> patterns = noisy_matrix(seed, 1 + seed * 2);
        check_against_brute_force<TestType>(patterns, noisy_matrix(seed, 110));
        check_against_brute_force<TestType>(patterns, noisy_matrix(seed + 1, 20));
    }
}

TEST_CASE("rows that first meet their pattern hundreds of columns in are matched exactly") {
    Random random(5);
    const auto long_rows = [&](std::size_t count) {
        SparseMatrix<> rows;
        for (std::size_t row = 0; row < count; ++row) {
            Columns ones(200 + random.below(400));
            std::ranges::generate(ones, [&] { return static_cast<std::uint32_t>(random.below(100'000)); });
            rows.add_row(ones);
        }
        return rows;
    };
    const SparseMatrix<> patterns = long_rows(30);
    check_against_brute_force<HammingDistance>(patterns, long_rows(20));
    check_against_brute_force<JaccardDistance>(patterns, long_rows(20));
}

TEST_CASE("dense rows that are far from every pattern are matched exactly") {
    Random random(6);
    const auto dense = [&](std::size_t count, std::size_t columns) {
        SparseMatrix<> rows;
        for (std::size_t row = 0; row < count; ++row) {
            Columns ones(columns / 2 + random.below(columns / 2));
            std::ranges::generate(ones, [&] { return static_cast<std::uint32_t>(random.below(columns)); });
            rows.add_row(ones);
        }
        return rows;
    };
    for (const std::size_t columns : {12U, 64U, 150U}) {
        const SparseMatrix<> patterns = dense(columns == 64 ? 600 : 203, columns);
        check_against_brute_force<HammingDistance>(patterns, dense(40, columns + 5));
        check_against_brute_force<JaccardDistance>(patterns, dense(40, columns + 5));
    }
}

TEST_CASE("matching needs a pattern and a finite distance") {
    const SparseMatrix<> rows{{1}};
    CHECK_THROWS_AS(nearest_patterns(SparseMatrix<>(), rows), ArgumentError);
    CHECK(nearest_patterns(SparseMatrix<>(), SparseMatrix<>()).labels.empty());
    const auto broken = [](std::size_t, std::size_t, std::size_t) { return std::nan(""); };
    CHECK_THROWS_WITH(nearest_patterns(rows, rows, {}, broken), contains("finite"));
}

}  // namespace catmotif::test
