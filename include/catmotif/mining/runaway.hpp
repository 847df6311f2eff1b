#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/mining/common_items.hpp>
#include <catmotif/mining/options.hpp>
#include <catmotif/mining/ranked_rows.hpp>
#include <catmotif/mining/search.hpp>
#include <catmotif/mining/surveyor.hpp>

namespace catmotif::detail {

/// Throws TooManyResults if these rows, or any other share, hold far more frequent itemsets than Apriori is meant for.
/// The search finds that out at once, where Apriori would first fill its memory.
inline void refuse_runaway(RankedRows rows, const MiningOptions& options, CompleteCounts complete) {
    constexpr std::uint64_t most = 10'000'000'000;
    const ItemsetSearch search(std::move(rows), options);
    const Reporting all{&search.order(), {.max_length = options.deciding_length(), .families = true}};
    std::vector<Surveyor<Itemset>> surveyors(worker_count(options.threads), {all, 0, most});
    Weight runaways = 0;
    try {
        search.walk(all.goal, surveyors, options.progress);
        static_cast<void>(Surveyor<Itemset>::join(std::move(surveyors)));
    } catch (const TooManyResults&) {
        runaways = 1;
    }
    complete({&runaways, 1});
    if (runaways != 0) {
        throw TooManyResults(ResultLimit::apriori,
                             "Apriori's tree would hold more than its limit of " + std::to_string(most) + " itemsets");
    }
}

}  // namespace catmotif::detail
