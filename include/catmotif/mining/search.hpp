#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/progress.hpp>
#include <catmotif/mining/branch_queue.hpp>
#include <catmotif/mining/projection.hpp>
#include <catmotif/mining/rank_counter.hpp>
#include <catmotif/mining/ranked_rows.hpp>
#include <catmotif/mining/searcher.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif::detail {

/// The exact miner: finds the itemsets in the rows anew on each walk.
class ItemsetSearch final : public ItemsetSource {
public:
    ItemsetSearch(RankedRows rows, std::size_t workers, InstructionSet resolved)
        : order_(std::move(rows.order)),
          all_(std::make_shared<Projection>(project_all(order_, std::move(rows.table), workers))),
          workers_(workers),
          set_(resolved) {}

    [[nodiscard]] const ItemOrder& order() const override { return order_; }

    void walk(const Goal& goal, std::span<Visitor* const> visitors, const ProgressCallback& progress) const override {
        ProgressMeter meter(progress, "mining", 0);
        if (all_->open == 0 || goal.max_length == 0) {
            return;
        }
        const Weight min_count = order().min_count();
        std::vector<std::unique_ptr<Searcher>> searchers(visitors.size());
        BranchQueue queue({all_, {}, {}, Searcher::first_branch(*all_, goal, min_count), all_->open}, visitors.size());
        queue.run([&](const Branches& branches, std::size_t worker) {
            if (!searchers[worker]) {
                searchers[worker] = std::make_unique<Searcher>(goal, min_count, set_, *visitors[worker]);
            }
            BranchQueue::Outcome outcome = searchers[worker]->search(branches, queue);
            meter.advance(searchers[worker]->take_steps(), worker);
            return outcome;
        });
    }

    [[nodiscard]] RankCounts counter() const override {
        return [counter = std::make_shared<RankCounter>(order_, all_->lists, order_.min_count(), workers_, set_)](
                   const RowList& itemsets) { return counter->count(itemsets, 1); };
    }

private:
    ItemOrder order_;
    std::shared_ptr<const Projection> all_;
    std::size_t workers_;
    InstructionSet set_;
};

}  // namespace catmotif::detail
