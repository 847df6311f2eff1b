#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/mining/itemset_tree.hpp>
#include <catmotif/mining/list_table.hpp>
#include <catmotif/mining/rank_counter.hpp>
#include <catmotif/mining/ranked_rows.hpp>
#include <catmotif/mining/surveyor.hpp>

namespace catmotif::detail {

/// About this many candidates are counted at a time.
inline constexpr std::size_t candidate_batch = std::size_t{1} << 20U;

/// Apriori's join and prune in one: appends the items that extend `node` to an itemset all of whose subsets are
/// frequent. They are those that extend each of its own subsets, so lists of children are intersected.
inline void append_candidates(const ItemsetTree& tree, Id node, std::size_t length, ItemsetTree::Cursor& cursor,
                              std::vector<Id>& out) {
    const std::size_t start = out.size();
    for (Id sibling = tree.first_child(tree.parent(node)); sibling < node; ++sibling) {
        out.push_back(tree.rank(sibling));
    }
    for (std::size_t lacked = length - 1; lacked > 0 && out.size() > start; --lacked) {
        const Id subset = cursor.subsets_of(node, length)[lacked - 1];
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
    }
}

/// Writes out each of `extensions`, whose rows belong to the nodes from `first` on, as a whole itemset.
inline void spell_candidates(const ItemsetTree& tree, Id first, std::size_t length, const RowList& extensions,
                             std::size_t workers, RowList& out) {
    out.ids.resize(extensions.ids.size() * (length + 1));
    out.offsets.resize(extensions.ids.size() + 1);
    parallel_blocks(extensions.rows(), 1024, workers, [&](std::size_t at, std::size_t end, std::size_t /*worker*/) {
        for (; at < end; ++at) {
            for (std::size_t next = extensions.offsets[at]; next < extensions.offsets[at + 1]; ++next) {
                Id* rank = &out.ids[next * (length + 1) + length];
                *rank = extensions.ids[next];
                for (Id node = first + static_cast<Id>(at); node != 0; node = tree.parent(node)) {
                    *--rank = tree.rank(node);
                }
                out.offsets[next + 1] = (next + 1) * (length + 1);
            }
        }
    });
}

/// Grows `tree`, which ends with the pairs, as far as the options need. `count` gets the candidates in batches, on the
/// calling thread. The batches depend on the tree alone.
inline void grow_levels(ItemsetTree& tree, const MiningOptions& options,
                        FunctionRef<std::vector<Weight>(const RowList&)> count) {
    const std::size_t workers = worker_count(options.threads);
    std::vector<ItemsetTree::Cursor> cursors(workers, ItemsetTree::Cursor(tree));
    ProgressMeter meter(options.progress, "counting candidates", 0);
    RowList candidates;
    auto first = static_cast<Id>(tree.order().size() + 1);
    for (std::size_t length = 2; length < options.deciding_length() && first < tree.size(); ++length) {
        for (const Id end = tree.size(); first < end;) {
            Id last = first;
            for (std::size_t most = 0; last < end && most < candidate_batch; ++last) {
                most += last - tree.first_child(tree.parent(last)) + 1;
            }
            const RowList extensions =
                build_rows(last - first, workers, [&](std::size_t at, std::vector<Id>& out, std::size_t worker) {
                    append_candidates(tree, first + static_cast<Id>(at), length, cursors[worker], out);
                });
            spell_candidates(tree, first, length, extensions, workers, candidates);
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

/// Gives `take`, on any worker, each item of [begin, end) with the commoner ones that are in `min_count` of its rows.
inline void tally_pairs(const ListTable& table, Id begin, Id end, Weight min_count, const MiningOptions& options,
                        FunctionRef<void(Id, const Extensions&)> take) {
    struct alignas(64) Scratch {
        ListSelection selection;
        Extensions found;
    };
    const InstructionSet resolved = resolve(options.instruction_set);
    std::vector<Scratch> scratch(table.worth(worker_count(options.threads)));
    parallel_for(end - begin, scratch.size(), [&](std::size_t index, std::size_t worker) {
        const auto item = static_cast<Id>(begin + index);
        ListSelection& selection = scratch[worker].selection;
        dispatch(resolved, [&](auto set) CATMOTIF_KERNEL { selection.select(table, item, false, set); });
        selection.tally(item, item, min_count, scratch[worker].found, resolved);
        take(item, scratch[worker].found);
    });
}

/// Adds the second level. Every pair of frequent items is a candidate, so pairs are tallied from the rows instead.
inline void add_pairs(ItemsetTree& tree, const ListTable& table, const MiningOptions& options) {
    std::vector<std::vector<std::pair<Id, Weight>>> pairs(tree.order().size());
    tally_pairs(table, 0, static_cast<Id>(pairs.size()), tree.order().min_count(), options,
                [&](Id item, const Extensions& found) {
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

/// Whether a tree could not hold the itemsets of `source`. Apriori would fill the memory before it found that out.
[[nodiscard]] inline bool overflows_tree(const ItemsetSource& source, const MiningOptions& options) {
    const Goal all{.max_length = options.deciding_length(), .families = true};
    try {
        static_cast<void>(survey_walk<Itemset>(source, all, options, 0, ItemsetTree::max_size));
    } catch (const TooManyResults&) {
        return true;
    }
    return false;
}

/// Weighted Apriori (Agrawal and Srikant, 1994): all frequent itemsets, one length after another.
[[nodiscard]] inline ItemsetTree apriori(const RankedRows& rows, const MiningOptions& options) {
    ItemsetTree tree(rows.order);
    if (options.deciding_length() > 1) {
        const std::size_t workers = worker_count(options.threads);
        const InstructionSet set = resolve(options.instruction_set);
        const RankCounter counter(rows.order, rows.table, rows.order.min_count(), workers, set);
        add_pairs(tree, counter.table(), options);
        grow_levels(tree, options, [&](const RowList& itemsets) { return counter.count(itemsets, workers); });
    }
    return tree;
}

}  // namespace catmotif::detail
