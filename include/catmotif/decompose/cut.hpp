#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/decompose/assemble.hpp>
#include <catmotif/decompose/options.hpp>
#include <catmotif/decompose/recentre.hpp>
#include <catmotif/matrix/distinct_rows.hpp>

namespace catmotif {

namespace detail {

[[noreturn]] inline void refuse_other_matrix() {
    throw ArgumentError("a decomposition can be cut only with the matrix that it was made from");
}

/// Gives `cut`, whose labels are leaves, the labels and the groups of the tree cut at `depth`. Returns the node that
/// each of its patterns stands for.
[[nodiscard]] inline std::vector<Id> cut_tree(Clustering& cut, const Hierarchy& tree, std::size_t depth) {
    cut.parents.resize(tree.nodes() - tree.leaves());
    std::vector<Id> node_of;
    std::vector<Id> pattern_of(tree.nodes());
    for (Id node = tree.root() + 1; node-- > 0;) {
        const Id parent = node == tree.root() ? node : tree.parents()[node];
        if (!tree.is_leaf(node)) {
            cut.parents[tree.root() - node] = tree.root() - parent;
        }
        if (tree.depth(node) > depth) {
            pattern_of[node] = pattern_of[parent];
        } else if (tree.depth(node) == depth || tree.is_leaf(node)) {
            pattern_of[node] = static_cast<Id>(node_of.size());
            node_of.push_back(node);
            cut.homes.push_back(tree.root() - parent);
        }
    }
    for (Id& label : cut.labels) {
        label = pattern_of[label];
    }
    return node_of;
}

/// `leaves` are the patterns over the rows' columns, and `labels` give each row's leaf.
[[nodiscard]] inline Assembled cut_rows(WeightedRows given, const RowList& leaves, std::vector<Id> labels,
                                        const Hierarchy& tree, std::size_t depth, const Metric& metric,
                                        const Runtime& runtime) {
    PreparedRows rows = prepare(std::move(given), Loners::keep, runtime);
    Clustering cut{.labels = std::move(labels)};
    const std::vector<Id> node_of = cut_tree(cut, tree, depth);
    const RowList members_of = positions_by_label(cut.labels, node_of.size());
    std::vector<Centring> workers(runtime.workers, Centring(rows, runtime.set));
    cut.sizes.resize(node_of.size());
    cut.mismatches.resize(rows.rows());
    cut.patterns = build_rows(node_of.size(), workers_for(4 * rows.list.ids.size(), runtime.workers),
                              [&](std::size_t at, std::vector<Id>& ids, std::size_t worker) {
                                  const std::span<const Id> members = members_of.row(at);
                                  const std::size_t start = ids.size();
                                  if (tree.is_leaf(node_of[at])) {
                                      rows.space.encode(leaves.row(node_of[at]), ids, runtime.set);
                                  } else if (!members.empty()) {
                                      const std::span<const Id> centre = workers[worker].centre(members);
                                      ids.insert(ids.end(), centre.begin(), centre.end());
                                  }
                                  const std::span<const Id> pattern = std::span(ids).subspan(start);
                                  cut.sizes[at] = rows.space.true_size(pattern);
                                  workers[worker].mismatches(members, pattern);
                                  workers[worker].record(members, cut);
                              });
    tidy(cut, runtime.workers);
    const double radius = cut.spread(rows, metric);
    return assemble(std::move(cut), std::move(rows), radius, runtime.workers);
}

}  // namespace detail

/// A coarser decomposition of the same matrix: each group of the tree at `depth` becomes one pattern, the columns that
/// more than half of its rows have. The radius is what results. Depth 0 leaves one pattern, and the tree's height or
/// more changes nothing. Of `options`, only the threads and instruction set count. Costs O(ones). Throws ArgumentError
/// if the matrix cannot be the one that was decomposed.
template <BinaryMatrix Matrix, Distance Measure = HammingDistance>
[[nodiscard]] Decomposition<typename Matrix::Index> cut(const Decomposition<typename Matrix::Index>& whole,
                                                        const Matrix& matrix, std::size_t depth,
                                                        const Measure& distance = {},
                                                        const DecomposeOptions& options = {}) {
    using Index = typename Matrix::Index;
    if (matrix.rows() != whole.labels().size()) {
        detail::refuse_other_matrix();
    }
    if (depth >= whole.hierarchy().height()) {
        return whole;
    }
    const detail::Runtime runtime = detail::runtime_of(options);
    detail::DistinctRows<Index> distinct = detail::distinct_rows(matrix, runtime.workers);
    std::vector<detail::Id> labels(distinct.rows.list.rows(), detail::no_id);
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
        const detail::Id known = std::exchange(labels[distinct.distinct_of[row]], whole.labels()[row]);
        if (known != detail::no_id && known != whole.labels()[row]) {
            detail::refuse_other_matrix();
        }
    }
    detail::RowList leaves{{whole.patterns().offsets().begin(), whole.patterns().offsets().end()}, {}};
    for (const Index column : whole.patterns().indices()) {
        leaves.ids.push_back(distinct.originals.find(column));
        if (leaves.ids.back() == detail::no_id) {
            detail::refuse_other_matrix();
        }
    }
    return detail::to_decomposition<Index>(
        detail::cut_rows(std::move(distinct.rows), leaves, std::move(labels), whole.hierarchy(), depth,
                         detail::Metric(distance), runtime),
        std::move(distinct.distinct_of), distinct.originals, matrix.columns(), runtime);
}

}  // namespace catmotif
