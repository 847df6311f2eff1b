#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <set>
#include <span>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/decompose/decomposition.hpp>
#include <catmotif/decompose/distance.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>

#include "support/catch.hpp"

namespace catmotif::test {

using Columns = std::vector<std::uint32_t>;

/// Noisy copies of a few patterns. The seed also picks the width, the density and the noise, so that a run of seeds
/// meets sparse and dense matrices, repeated rows and empty ones.
inline SparseMatrix<> noisy_matrix(std::uint64_t seed, std::size_t rows, bool weighted = false) {
    Random random(seed);
    const std::size_t columns = 1 + random.below(seed % 3 == 0 ? 400 : 24);
    const double density = seed % 4 == 1 ? 0.75 : random.uniform() * std::min(0.5, 20.0 / static_cast<double>(columns));
    const double noise = random.uniform() * std::min(0.3, 6.0 / static_cast<double>(columns));
    const std::size_t patterns = 1 + random.below(12);
    SparseMatrix<> matrix(columns);
    for (std::size_t row = 0; row < rows; ++row) {
        Random pattern = Random(seed).branch(random.below(patterns));
        Columns ones;
        for (std::uint32_t column = 0; column < columns; ++column) {
            if (pattern.chance(density) != random.chance(noise)) {
                ones.push_back(column);
            }
        }
        matrix.add_row(random.chance(0.02) ? Columns{} : ones, weighted ? 1 + random.below(4) : 1);
    }
    return matrix;
}

inline Columns columns_of(std::span<const std::uint32_t> row) { return {row.begin(), row.end()}; }

template <Distance Measure>
double naive_distance(std::span<const std::uint32_t> row, std::span<const std::uint32_t> pattern,
                      const Measure& distance) {
    Columns shared;
    std::set_intersection(row.begin(), row.end(), pattern.begin(), pattern.end(), std::back_inserter(shared));
    return static_cast<double>(distance(row.size(), pattern.size(), shared.size()));
}

/// Recounts everything that a decomposition promises.
template <Distance Measure = HammingDistance>
void check_decomposition(const SparseMatrix<>& matrix, const Decomposition<>& result, const Measure& distance = {}) {
    REQUIRE(result.labels().size() == matrix.rows());
    REQUIRE(result.patterns().columns() == matrix.columns());
    double farthest = 0;
    std::uint64_t errors = 0;
    std::vector<Weight> weights(result.size());
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
        const std::span<const std::uint32_t> pattern = result.patterns().row(result.labels()[row]);
        farthest = std::max(farthest, naive_distance(matrix.row(row), pattern, distance));
        errors += row_weight(matrix, row) *
                  static_cast<std::uint64_t>(naive_distance(matrix.row(row), pattern, HammingDistance{}));
        weights[result.labels()[row]] += row_weight(matrix, row);
    }
    CHECK(farthest <= result.radius());
    CHECK(errors == result.errors());
    CHECK(std::ranges::equal(weights, result.patterns().weights()));
    CHECK(std::is_sorted(weights.rbegin(), weights.rend()));

    const SparseView<> checked(matrix.columns(), result.patterns().offsets(), result.patterns().indices(), weights);
    std::set<Columns> distinct;
    for (std::size_t pattern = 0; pattern < checked.rows(); ++pattern) {
        distinct.insert(columns_of(checked.row(pattern)));
    }
    CHECK(distinct.size() == result.size());

    const Hierarchy& tree = result.hierarchy();
    std::size_t thin_groups = 0;
    for (auto node = static_cast<Hierarchy::Node>(tree.leaves()); node < tree.root(); ++node) {
        thin_groups += tree.children(node).size() < 2 ? 1U : 0U;
    }
    CHECK(thin_groups == 0);
}

}  // namespace catmotif::test
