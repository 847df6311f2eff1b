#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/generate/patterns.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"

namespace catmotif::test {
namespace {

double adjusted_rand_index(std::span<const Label> a, std::span<const Label> b) {
    const auto pairs_sharing = [&](bool in_a, bool in_b) {
        std::map<std::pair<Label, Label>, double> seen;
        double pairs = 0;
        for (std::size_t row = 0; row < a.size(); ++row) {
            pairs += seen[{in_a ? a[row] : 0, in_b ? b[row] : 0}]++;
        }
        return pairs;
    };
    const double first = pairs_sharing(true, false);
    const double second = pairs_sharing(false, true);
    const double by_chance = first * second / pairs_sharing(false, false);
    return (pairs_sharing(true, true) - by_chance) / ((first + second) / 2 - by_chance);
}

}  // namespace

TEMPLATE_TEST_CASE("a budget is never passed, and its radius holds", "", HammingDistance, JaccardDistance) {
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        CAPTURE(seed);
        const SparseMatrix<> matrix = noisy_matrix(seed, 150, true);
        const DecomposeOptions options{.max_patterns = 1 + seed * seed / 8, .refine = seed % 5 != 0, .threads = 1};
        const Decomposition<> result = decompose(matrix, options, TestType{});
        check_decomposition(matrix, result, TestType{});
        CHECK(result.size() <= options.max_patterns);
    }
}

TEST_CASE("a budget finds a radius that fits where the next smaller does not") {
    const SparseMatrix<> matrix = generate_patterns({.rows = 600}).matrix;
    for (const std::size_t budget : {4U, 30U, 200U}) {
        const Decomposition<> result = decompose(matrix, {.max_patterns = budget});
        CHECK(result.size() <= budget);
        CHECK(decompose(matrix, {.radius = result.radius() - 1}).size() > budget);
    }
    CHECK(decompose(matrix, {.max_patterns = 600}).radius() == 0);
}

TEST_CASE("a budget that no radius meets drops the cheapest patterns") {
    SparseMatrix<> matrix;
    matrix.add_row({0, 1, 2}, 50);
    matrix.add_row({3, 4}, 2);
    matrix.add_row({5, 6, 7, 8}, 40);
    const Decomposition<> result = decompose(matrix, {.max_patterns = 2});
    CHECK(columns_of(result.labels()) == Columns{0, 0, 1});
    CHECK(result.radius() == 5);
}

TEST_CASE("planted patterns come back") {
    for (std::uint64_t seed = 5; seed <= 6; ++seed) {
        CAPTURE(seed);
        for (const PatternOptions& options :
             {PatternOptions{.seed = seed}, {.patterns = 10, .shape = GaussianShape{}, .seed = seed}}) {
            const PlantedPatterns planted = generate_patterns(options);
            CHECK(adjusted_rand_index(decompose(planted.matrix, {.max_patterns = planted.groups}).labels(),
                                      planted.labels) >= 0.99);
            CHECK(adjusted_rand_index(decompose(planted.matrix).labels(), planted.labels) >= 0.99);
        }
        const PlantedPatterns pairs =
            generate_patterns({.patterns = 20, .shape = GaussianShape{}, .per_row = 2, .seed = seed});
        CHECK(adjusted_rand_index(decompose(pairs.matrix, {.max_patterns = pairs.groups}).labels(), pairs.labels) >=
              0.95);
    }
}

TEST_CASE("at a wide radius, long rows of many clusters still give one pattern for each") {
    constexpr std::size_t clusters = 800;
    Random random(3);
    const auto any_column = [&] { return static_cast<std::uint32_t>(random.below(2048)); };
    std::vector<Columns> centres(clusters, Columns(50));
    for (Columns& centre : centres) {
        std::ranges::generate(centre, any_column);
    }
    SparseMatrix<> matrix;
    for (std::size_t row = 0; row < 20 * clusters; ++row) {
        Columns ones = centres[row % clusters];
        std::ranges::transform(ones, ones.begin(), [&](auto one) { return random.chance(0.1) ? any_column() : one; });
        matrix.add_row(ones);
    }
    CHECK(decompose(matrix, {.radius = 0.65}, JaccardDistance{}).size() == clusters);
}

TEST_CASE("the radius chosen is the one used, and comes with its reason") {
    const SparseMatrix<> matrix = generate_patterns({.rows = 3000}).matrix;
    const RadiusChoice choice = choose_radius(matrix, {}, JaccardDistance{});
    CHECK_THAT(choice.reason, contains("2000 rows, it best balanced their number of patterns (4)"));
    CHECK(decompose(matrix, {}, JaccardDistance{}).radius() == choice.radius);
}

}  // namespace catmotif::test
