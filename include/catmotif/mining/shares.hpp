#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/mining/apriori.hpp>
#include <catmotif/mining/miner.hpp>
#include <catmotif/mining/search.hpp>

namespace catmotif {

/// Replaces each number with its sum over all parties. Every party calls it equally often, with as many numbers.
using SumOverShares = std::function<void(std::span<Weight>)>;

namespace detail {

/// Adds the second level. The shares sum the triangle of all pairs of frequent items, a stretch at a time.
inline void add_shared_pairs(ItemsetTree& tree, const ListTable& table, const MiningOptions& options,
                             const SumOverShares& sum) {
    const auto pairs_before = [](std::size_t item) { return item * (item - 1) / 2; };
    std::vector<Weight> counts;
    for (Id begin = 1, end = 1; begin < tree.order().size(); begin = end) {
        const auto start_of = [&](Id item) { return pairs_before(item) - pairs_before(begin); };
        while (end < tree.order().size() && start_of(end) < candidate_batch) {
            ++end;
        }
        counts.assign(start_of(end), 0);
        tally_pairs(table, begin, end, 1, options, [&](Id item, const Extensions& found) {
            for (std::size_t at = 0; at < found.size; ++at) {
                counts[start_of(item) + found.ids[at]] = found.counts[at];
            }
        });
        sum(counts);
        const Weight* count = counts.data();
        for (Id item = begin; item < end; ++item) {
            for (Id other = 0; other < item; ++other, ++count) {
                if (*count >= tree.order().min_count()) {
                    tree.add(item + 1, other, *count);
                }
            }
        }
    }
}

}  // namespace detail

/// Mines rows that are split among several parties, such as machines, of which each calls this with its own share, over
/// the same columns. No row leaves its share: all grow the same candidates level by level, and add up their counts.
/// Each gets a miner with the results, in the order, of mining all rows at once. As under Apriori, each holds every
/// frequent itemset, and all throw TooManyResults if there are too many for that.
template <BinaryMatrix Matrix>
[[nodiscard]] Miner mine_shares(const Matrix& share, const MiningOptions& options, const SumOverShares& sum) {
    using namespace detail;
    const std::size_t workers = worker_count(options.threads);
    const InstructionSet set = resolve(options.instruction_set);
    constexpr Weight half = Weight{1} << 32U;
    const Weight own = total_weight(share);
    std::array<Weight, 2> halves{own / half, own % half};
    sum(halves);
    const char* const what = "the sum of the weights";
    const Weight total = checked_add(checked_multiply(halves[0], half, what), halves[1], what);
    const Weight min_count = options.least_count(total);

    std::vector<Item> columns(share.columns());
    std::iota(columns.begin(), columns.end(), Item{0});
    const RankedRows rows = rank_rows(share, options, [&](std::span<const Item> items, std::span<const Weight> counts) {
        std::vector<Weight> all(columns.size());
        for (std::size_t at = 0; at < items.size(); ++at) {
            all[items[at]] = counts[at];
        }
        sum(all);
        return ItemOrder(columns, all, total, min_count);
    });

    // What is frequent in one share alone is frequent in all.
    MiningOptions alone = options;
    alone.support.reset();
    alone.min_count = min_count;
    Weight overflowing = overflows_tree(ItemsetSearch(rank_rows(share, alone), workers, set), alone) ? 1 : 0;
    sum({&overflowing, 1});
    if (overflowing != 0) {
        ItemsetTree::refuse();
    }

    ItemsetTree tree(rows.order);
    const RankCounter counter(rows.order, rows.table, 1, workers, set);
    if (options.deciding_length() > 1) {
        add_shared_pairs(tree, counter.table(), options, sum);
    }
    grow_levels(tree, options, [&](const RowList& candidates) {
        std::vector<Weight> counts = counter.count(candidates, workers);
        sum(counts);
        return counts;
    });
    return {std::move(tree), options};
}

}  // namespace catmotif
