#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/progress.hpp>
#include <catmotif/mining/branch_queue.hpp>
#include <catmotif/mining/itemset_tree.hpp>
#include <catmotif/mining/projection.hpp>
#include <catmotif/mining/rank_counter.hpp>
#include <catmotif/mining/ranked_rows.hpp>
#include <catmotif/mining/searcher.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif::detail {

/// Counts something of frequent itemsets, given as ranks. Many threads may call it at once.
using Counting = std::function<std::vector<Weight>(const RowList&)>;

/// Finds the frequent itemsets anew on each walk: in the rows, or in the tree that Apriori made of them.
class ItemsetSearch {
public:
    ItemsetSearch(RankedRows rows, const MiningOptions& options)
        : order_(std::move(rows.order)),
          workers_(worker_count(options.threads)),
          set_(resolve(options.instruction_set)),
          all_(std::make_shared<Projection>(project_all(order_, std::move(rows.table), workers_))) {}

    ItemsetSearch(ItemsetTree tree, const MiningOptions& options)
        : order_(tree.order()),
          workers_(worker_count(options.threads)),
          set_(resolve(options.instruction_set)),
          tree_(std::make_shared<ItemsetTree>(std::move(tree))),
          all_(std::make_shared<Projection>(project_all(*tree_))) {}

    /// Finds in `rows` only what `summary` finds too. Their order starts with its ranks.
    ItemsetSearch(RankedRows rows, std::shared_ptr<const ItemsetSearch> summary, const MiningOptions& options)
        : ItemsetSearch(std::move(rows), options) {
        all_->summary = summary->all_;
        summary_ = std::move(summary);
    }

    [[nodiscard]] const ItemOrder& order() const noexcept { return order_; }

    /// Visits the itemsets of `goal`, with a visitor for each worker, and runs their deliveries in order.
    template <std::derived_from<Visitor> Kind>
    void walk(const Goal& goal, std::vector<Kind>& visitors, const ProgressCallback& progress) const {
        walk(
            goal, [&](std::size_t worker) -> Visitor& { return visitors[worker]; }, progress);
    }

    /// Gives, for each item of each itemset, the count of the other items; 0 where the rule from them to it misses the
    /// `confidence` in the summary. It is valid while this search lives.
    [[nodiscard]] Counting body_counter(Fraction confidence) const {
        if (!summary_) {
            return counter().bodies;
        }
        return [real = counter(), summary = summary_->counter(), confidence](const RowList& itemsets) {
            std::vector<Weight> counts = real.bodies(itemsets);
            const std::vector<Weight> wholes = summary.itemsets(itemsets);
            const std::vector<Weight> bodies = summary.bodies(itemsets);
            for (std::size_t at = 0; at < wholes.size(); ++at) {
                for (std::size_t head = itemsets.offsets[at]; head < itemsets.offsets[at + 1]; ++head) {
                    counts[head] = confidence.reached_by(wholes[at], bodies[head]) ? counts[head] : 0;
                }
            }
            return counts;
        };
    }

private:
    struct Counter {
        Counting itemsets;
        Counting bodies;
    };

    [[nodiscard]] Counter counter() const {
        if (tree_) {
            return {[this](const RowList& itemsets) { return tree_->count(itemsets, false); },
                    [this](const RowList& itemsets) { return tree_->count(itemsets, true); }};
        }
        const auto rows = std::make_shared<RankCounter>(order_, all_->lists, workers_, set_);
        return {[rows](const RowList& itemsets) { return rows->count(itemsets); },
                [rows](const RowList& itemsets) { return rows->count_bodies(itemsets); }};
    }

    void walk(const Goal& goal, FunctionRef<Visitor&(std::size_t)> visitor_of, const ProgressCallback& progress) const {
        ProgressMeter meter(progress, "mining", 0);
        if (all_->open == 0 || goal.max_length == 0) {
            return;
        }
        const Thresholds least{order_.min_count(), summary_ ? summary_->order_.min_count() : 0};
        std::vector<std::unique_ptr<Searcher>> searchers(workers_);
        BranchQueue queue({all_, {}, {}, Searcher::first_branch(*all_, goal, least.count), all_->open}, workers_);
        queue.run([&](const Branches& branches, std::size_t worker) {
            if (!searchers[worker]) {
                searchers[worker] = std::make_unique<Searcher>(goal, least, set_, visitor_of(worker));
            }
            BranchQueue::Outcome outcome = searchers[worker]->search(branches, queue);
            meter.advance(searchers[worker]->take_steps(), worker);
            return outcome;
        });
    }

    ItemOrder order_;
    std::size_t workers_;
    InstructionSet set_;
    std::shared_ptr<const ItemsetTree> tree_;
    std::shared_ptr<Projection> all_;
    std::shared_ptr<const ItemsetSearch> summary_;
};

}  // namespace catmotif::detail
