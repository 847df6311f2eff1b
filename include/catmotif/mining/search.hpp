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

/// For each item of each frequent itemset, the count of the other items. Many threads may call it at once.
using BodyCounts = std::function<std::vector<Weight>(const RowList&)>;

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

    /// Finds in `rows` only what `summary` finds too. They have its ranks, and walks must be for all itemsets.
    ItemsetSearch(RankedRows rows, const ItemsetSearch& summary, const MiningOptions& options)
        : ItemsetSearch(std::move(rows), options) {
        all_->summary = summary.all_;
        tree_ = summary.tree_;
        summary_min_count_ = summary.order_.min_count();
    }

    [[nodiscard]] const ItemOrder& order() const noexcept { return order_; }

    /// Visits the itemsets of `goal`, with a visitor for each worker, and runs their deliveries in order.
    template <std::derived_from<Visitor> Kind>
    void walk(const Goal& goal, std::vector<Kind>& visitors, const ProgressCallback& progress) const {
        walk(
            goal, [&](std::size_t worker) -> Visitor& { return visitors[worker]; }, progress);
    }

    /// Valid while this search lives.
    [[nodiscard]] BodyCounts body_counter() const {
        if (all_->form == Projection::Form::tree) {
            return [this](const RowList& itemsets) { return tree_->count_bodies(itemsets); };
        }
        return [counter = std::make_shared<RankCounter>(order_, all_->lists, workers_, set_)](const RowList& itemsets) {
            return counter->count_bodies(itemsets);
        };
    }

private:
    void walk(const Goal& goal, FunctionRef<Visitor&(std::size_t)> visitor_of, const ProgressCallback& progress) const {
        ProgressMeter meter(progress, "mining", 0);
        if (all_->open == 0 || goal.max_length == 0) {
            return;
        }
        const Thresholds least{order_.min_count(), summary_min_count_};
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
    std::shared_ptr<const ItemsetTree> tree_;  // What `all_`, or its summary, borrows.
    std::shared_ptr<Projection> all_;
    Weight summary_min_count_ = 0;
};

}  // namespace catmotif::detail
