#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include <catmotif/decompose/cut.hpp>
#include <catmotif/decompose/partitioner.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"

namespace catmotif::test {
namespace {

/// What each row's pattern should be once the tree is cut.
std::vector<Columns> naive_cut(const SparseMatrix<>& matrix, const Decomposition<>& whole, std::size_t depth) {
    const Hierarchy& tree = whole.hierarchy();
    std::vector<Hierarchy::Node> nodes(whole.labels().begin(), whole.labels().end());
    std::map<Hierarchy::Node, std::map<std::uint32_t, Weight>> counts;
    std::map<Hierarchy::Node, Weight> weights;
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
        while (tree.depth(nodes[row]) > depth) {
            nodes[row] = tree.parents()[nodes[row]];
        }
        weights[nodes[row]] += row_weight(matrix, row);
        for (const std::uint32_t column : matrix.row(row)) {
            counts[nodes[row]][column] += row_weight(matrix, row);
        }
    }
    std::vector<Columns> patterns;
    for (const Hierarchy::Node node : nodes) {
        patterns.push_back(tree.is_leaf(node) ? columns_of(whole.patterns().row(node)) : Columns{});
        for (const auto& [column, count] : counts[node]) {
            if (!tree.is_leaf(node) && 2 * count > weights[node]) {
                patterns.back().push_back(column);
            }
        }
    }
    return patterns;
}

}  // namespace

TEST_CASE("a cut gives each row the centre of its group at that depth") {
    std::size_t tallest = 0;
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
        const SparseMatrix<> matrix = noisy_matrix(seed, 120, true);
        const Decomposition<> whole = decompose(matrix, {.radius = 1});
        tallest = std::max(tallest, whole.hierarchy().height());
        for (std::size_t depth = 0; depth < whole.hierarchy().height(); ++depth) {
            CAPTURE(seed, depth);
            const Decomposition<> coarse = cut(whole, matrix, depth);
            check_decomposition(matrix, coarse);
            std::vector<Columns> found;
            for (const Label label : coarse.labels()) {
                found.push_back(columns_of(coarse.patterns().row(label)));
            }
            CHECK(found == naive_cut(matrix, whole, depth));
            CHECK(coarse.hierarchy().height() <= std::max<std::size_t>(depth, 1));
        }
        CHECK(cut(whole, matrix, whole.hierarchy().height()) == whole);
    }
    CHECK(tallest >= 3);
}

TEST_CASE("a cut refuses another matrix") {
    const Decomposition<> whole = decompose(SparseMatrix<>{{0}, {1}}, {.radius = 0});
    CHECK_THROWS_AS(cut(whole, SparseMatrix<>{{0}}, 0), ArgumentError);
    CHECK_THROWS_AS(cut(whole, SparseMatrix<>{{0}, {0}}, 0), ArgumentError);
    CHECK_THROWS_AS(cut(whole, SparseMatrix<>{{0}, {2}}, 0), ArgumentError);
}

}  // namespace catmotif::test
