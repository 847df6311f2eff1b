#pragma once

#include <array>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/mining/apriori.hpp>
#include <catmotif/mining/miner.hpp>
#include <catmotif/mining/runaway.hpp>

namespace catmotif {

/// Mines rows that are split among several parties, such as machines, of which each calls this with its own share, over
/// the same columns. No row leaves its share: all grow the same candidates level by level, and add up their counts.
/// Each gets a miner with the results, in the order, of mining all rows at once. As under Apriori, each holds the tree
/// of all frequent itemsets, and all throw TooManyResults if there are too many for it.
template <BinaryMatrix Matrix>
[[nodiscard]] Miner mine_shares(const Matrix& share, const MiningOptions& options, const SumOverShares& sum) {
    using namespace detail;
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

    // What is frequent in one share alone is frequent in all. The search needs ranks by the counts of its own rows.
    MiningOptions alone = options;
    alone.support.reset();
    alone.min_count = min_count;
    refuse_runaway(rank_rows(share, alone), alone, sum);
    return {Apriori(rows, options, sum).run(), options};
}

}  // namespace catmotif
