#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/decompose/kinship.hpp>
#include <catmotif/decompose/packed_patterns.hpp>
#include <catmotif/decompose/partitioner.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"

namespace catmotif::test {
namespace {

SparseMatrix<> half_full_rows(std::size_t rows, std::uint32_t columns) {
    Random random(rows);
    SparseMatrix<> matrix(columns);
    while (matrix.rows() < rows) {
        Columns ones = detail::identity_order(columns);
        std::erase_if(ones, [&](std::uint32_t /*column*/) { return random.chance(0.5); });
        matrix.add_row(ones);
    }
    return matrix;
}

}  // namespace

TEST_CASE("the order of kinship keeps each group together, however the groups are numbered") {
    // The root has pattern 2, a group of 1 and 5, and a group of 4 and of a group of 0 and 3.
    const Columns expected{0, 3, 4, 1, 5, 2};
    CHECK(detail::Kinship{Columns{3, 1, 0, 3, 2, 1}, Columns{0, 0, 0, 2}}.order() == expected);
    CHECK(detail::Kinship{Columns{2, 4, 0, 2, 1, 4}, Columns{0, 0, 1, 1, 0}}.order() == expected);
}

TEST_CASE("a scan beside a pattern measures those of its stretch, and never finds it alone") {
    constexpr std::size_t most = 512;
    for (const std::size_t count : {2U, 512U, 513U, 1025U, 1400U}) {
        const SparseMatrix<> matrix = half_full_rows(count, 20);
        detail::RowList patterns;
        Columns sizes;
        for (std::size_t row = 0; row < count; ++row) {
            patterns.add(matrix.row(row));
            sizes.push_back(static_cast<std::uint32_t>(matrix.row(row).size()));
        }
        const detail::PackedPatterns packed(patterns, sizes, detail::identity_order(count), 20, most);
        for (std::uint32_t beside = 0; beside < count;) {
            Columns seen;
            std::size_t wrong = 0;
            std::vector<const std::uint64_t*> lines;
            packed.scan(
                matrix.row(0), 0, beside, lines, detail::Portable{}, [](auto /*sizes*/) { return std::size_t{20}; },
                [&](std::uint32_t pattern, std::size_t mismatches) {
                    seen.push_back(pattern);
                    wrong += naive_distance(matrix.row(0), matrix.row(pattern), HammingDistance{}) !=
                                     static_cast<double>(mismatches)
                                 ? 1U
                                 : 0U;
                    return false;
                });
            std::ranges::sort(seen);
            CHECK(wrong == 0);
            REQUIRE(seen.size() >= 2);
            CHECK(seen.size() <= most);
            CHECK(seen.front() == beside);
            beside += static_cast<std::uint32_t>(seen.size());
            CHECK(seen.back() + 1 == beside);
        }
    }
}

TEST_CASE("thousands of dense patterns are refined alike on any threads") {
    const SparseMatrix<> matrix = half_full_rows(7000, 100);
    const Decomposition<> result = decompose(matrix, {.radius = 25, .threads = 3});
    check_decomposition(matrix, result);
    CHECK(result.size() > 4096);
    CHECK(result.size() < decompose(matrix, {.radius = 25, .refine = false}).size());
    CHECK(result == decompose(matrix, {.radius = 25, .threads = 1, .instruction_set = InstructionSet::portable}));
}

}  // namespace catmotif::test
