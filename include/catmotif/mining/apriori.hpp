#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/itemset_tree.hpp>
#include <catmotif/mining/list_table.hpp>
#include <catmotif/mining/rank_counter.hpp>

namespace catmotif::detail {

/// The ranks from the root down to `node`.
inline void trace_path(const ItemsetTree& tree, Id node, std::vector<Id>& path) {
    for (path.clear(); node != 0; node = tree.parent(node)) {
        path.push_back(tree.rank(node));
    }
    std::reverse(path.begin(), path.end());
}

/// Apriori's join and prune in one: appends the items that extend `node` to an itemset all of whose subsets are
/// frequent. They are those that extend each of its own subsets, so lists of children are intersected.
inline void append_candidates(const ItemsetTree& tree, Id node, std::vector<Id>& path, std::vector<Id>& out) {
    const std::size_t start = out.size();
    for (Id sibling = tree.first_child(tree.parent(node)); sibling < node; ++sibling) {
        out.push_back(tree.rank(sibling));
    }
    path.assign(1, tree.rank(node));
    for (Id lacked = tree.parent(node); lacked != 0 && out.size() > start; lacked = tree.parent(lacked)) {
        const Id subset = tree.descend(tree.parent(lacked), path);
        const Id end = tree.end_child(subset);
        Id child = tree.first_child(subset);
        std::size_t kept = start;
        for (std::size_t at = start; at < out.size() && child < end; ++at) {
            child = tree.rank(child) < out[at] ? tree.seek(child + 1, end, out[at]) : child;
            if (child < end && tree.rank(child) == out[at]) {
                out[kept++] = out[at];
                ++child;
            }
        }
        out.resize(kept);
        path.insert(path.begin(), tree.rank(lacked));
    }
}

/// Grows `tree`, whose last level starts at node `level` and has itemsets of `length`, up to `max_length`. `count`
/// gets the candidates in batches, on the calling thread. The batches depend on the tree alone.
inline void grow_levels(ItemsetTree& tree, Id level, std::size_t length, const MiningOptions& options,
                        FunctionRef<std::vector<Weight>(const RowList&)> count) {
    constexpr std::size_t batch = std::size_t{1} << 20U;
    struct alignas(64) Path {
        std::vector<Id> ranks;
    };
    const std::size_t workers = worker_count(options.threads);
    std::vector<Path> paths(workers);
    ProgressMeter meter(options.progress, "counting candidates", 0);
    RowList candidates;
    for (Id first = level; length < options.deciding_length() && first < tree.size(); ++length) {
        for (const Id end = tree.size(); first < end;) {
            Id last = first;
            for (std::size_t most = 0; last < end && most < batch; ++last) {
                most += last - tree.first_child(tree.parent(last)) + 1;
            }
            const RowList extensions =
                build_rows(last - first, workers, [&](std::size_t at, std::vector<Id>& out, std::size_t worker) {
                    append_candidates(tree, first + static_cast<Id>(at), paths[worker].ranks, out);
                });
            const std::size_t stride = length + 1;
            candidates.ids.resize(extensions.ids.size() * stride);
            candidates.offsets.resize(extensions.ids.size() + 1);
            parallel_blocks(last - first, 1024, workers, [&](std::size_t at, std::size_t stop, std::size_t worker) {
                for (std::vector<Id>& path = paths[worker].ranks; at < stop; ++at) {
                    trace_path(tree, extensions.length(at) == 0 ? 0 : first + static_cast<Id>(at), path);
                    for (std::size_t next = extensions.offsets[at]; next < extensions.offsets[at + 1]; ++next) {
                        *std::copy(path.begin(), path.end(), &candidates.ids[next * stride]) = extensions.ids[next];
                        candidates.offsets[next + 1] = (next + 1) * stride;
                    }
                }
            });
            const std::vector<Weight> counts = count(candidates);
            for (std::size_t at = 0, next = 0; first < last; ++at, ++first) {
                for (; next < extensions.offsets[at + 1]; ++next) {
                    if (counts[next] >= tree.order().min_count()) {
                        tree.add(first, extensions.ids[next], counts[next]);
                    }
                }
            }
            meter.advance(counts.size());
        }
    }
}

/// Adds the second level. Every pair of frequent items is a candidate, so pairs are tallied from the rows instead.
inline void add_pairs(ItemsetTree& tree, const ListTable& table, std::size_t workers, InstructionSet resolved) {
    struct alignas(64) Scratch {
        ListSelection selection;
        Extensions found;
    };
    std::vector<Scratch> scratch(workers);
    std::vector<std::vector<std::pair<Id, Weight>>> pairs(tree.order().size());
    parallel_for(pairs.size(), workers, [&](std::size_t index, std::size_t worker) {
        const auto item = static_cast<Id>(index);
        ListSelection& selection = scratch[worker].selection;
        Extensions& found = scratch[worker].found;
        dispatch(resolved, [&](auto set) CATMOTIF_KERNEL { selection.select(table, item, false, set); });
        selection.tally(item, item, tree.order().min_count(), found, resolved);
        pairs[item].resize(found.size);
        for (std::size_t at = 0; at < found.size; ++at) {
            pairs[item][at] = {found.ids[at], found.counts[at]};
        }
    });
    for (Id item = 0; item < pairs.size(); ++item) {
        for (const auto& [other, count] : pairs[item]) {
            tree.add(item + 1, other, count);
        }
    }
}

/// Weighted Apriori (Agrawal and Srikant, 1994): all frequent itemsets, one length after another.
[[nodiscard]] inline ItemsetTree apriori(const RankedRows& rows, const MiningOptions& options) {
    ItemsetTree tree(rows.order);
    if (options.deciding_length() > 1) {
        const std::size_t workers = worker_count(options.threads);
        const InstructionSet set = resolve(options.instruction_set);
        const RankCounter counter(rows, workers, set);
        const Id pairs = tree.size();
        add_pairs(tree, counter.table(), workers, set);
        grow_levels(tree, pairs, 2, options, [&](const RowList& itemsets) { return counter.count(itemsets, workers); });
    }
    return tree;
}

}  // namespace catmotif::detail
