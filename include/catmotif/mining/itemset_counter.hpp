#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/fraction.hpp>
#include <catmotif/matrix/binary_matrix.hpp>
#include <catmotif/mining/options.hpp>
#include <catmotif/mining/rank_counter.hpp>
#include <catmotif/mining/ranked_rows.hpp>
#include <catmotif/mining/results.hpp>

namespace catmotif {

/// Counts given itemsets and rules on the rows of a matrix, which need not outlive it. It indexes the rows once, in
/// O(ones). Its members may be called from many threads at once.
class ItemsetCounter {
public:
    /// Items that miss the threshold of `options` are left out of the index, which makes it smaller and faster.
    template <BinaryMatrix Matrix>
    explicit ItemsetCounter(const Matrix& matrix, const MiningOptions& options = {.min_count = 1})
        : ItemsetCounter(detail::rank_rows(matrix, options), options) {}

    /// The weight of all rows.
    [[nodiscard]] Weight total() const noexcept { return order_.total(); }
    [[nodiscard]] Weight min_count() const noexcept { return order_.min_count(); }

    /// The count of each itemset, whatever count it came with; 0 for one that misses the threshold.
    [[nodiscard]] std::vector<Weight> count(const Itemsets& itemsets) const {
        return count(itemsets, ItemsetKind::all, workers_);
    }

    /// Those of `results` that mining these rows with the options would give, in the same order, with true counts.
    template <MiningResult Result>
    [[nodiscard]] Results<Result> verify(const Results<Result>& results) const {
        return verify(results, workers_);
    }

    /// The same, on `workers` threads.
    [[nodiscard]] Itemsets verify(const Itemsets& itemsets, std::size_t workers) const {
        const std::vector<Weight> counts = count(itemsets, kind_, workers);
        Itemsets kept;
        for (std::size_t at = 0; at < counts.size(); ++at) {
            const std::span<const Item> items = itemsets[at].items;
            if (counts[at] >= min_count() && !items.empty() && items.size() <= max_length_) {
                kept.add({items, counts[at], total()});
            }
        }
        return kept;
    }

    [[nodiscard]] Rules verify(const Rules& rules, std::size_t workers) const {
        detail::RowList bodies;
        detail::RowList wholes;
        for (const Rule& rule : rules) {
            if (rule.body.empty() || std::find(rule.body.begin(), rule.body.end(), rule.head) != rule.body.end()) {
                throw ArgumentError("a rule needs a body, and a head that is not in it");
            }
            order_.append_ranks(rule.body, bodies);
            bodies.close();
            order_.append_ranks(rule.body, wholes);
            wholes.ids.push_back(order_.rank(rule.head));
            wholes.close();
        }
        const std::vector<Weight> counts = counter_->count(wholes, workers, kind_);
        const std::vector<Weight> body_counts = counter_->count(bodies, workers);
        Rules kept;
        for (std::size_t at = 0; at < counts.size(); ++at) {
            const Rule rule = rules[at];
            if (counts[at] >= min_count() && confidence_.reached_by(counts[at], body_counts[at]) &&
                rule.body.size() < max_length_) {
                const Weight head_count = order_.counts()[order_.rank(rule.head)];
                kept.add({rule.body, rule.head, counts[at], body_counts[at], head_count, total()});
            }
        }
        return kept;
    }

private:
    ItemsetCounter(detail::RankedRows rows, const MiningOptions& options)
        : workers_(worker_count(options.threads)),
          counter_(std::make_shared<detail::RankCounter>(rows.order, rows.table, workers_,
                                                         resolve(options.instruction_set))),
          order_(std::move(rows.order)),
          confidence_(options.confidence),
          kind_(options.kind),
          max_length_(options.max_length) {}

    [[nodiscard]] std::vector<Weight> count(const Itemsets& itemsets, ItemsetKind kind, std::size_t workers) const {
        detail::RowList ranks;
        for (const Itemset& itemset : itemsets) {
            order_.append_ranks(itemset.items, ranks);
            ranks.close();
        }
        return counter_->count(ranks, workers, kind);
    }

    std::size_t workers_;
    std::shared_ptr<const detail::RankCounter> counter_;
    detail::ItemOrder order_;
    Fraction confidence_;
    ItemsetKind kind_;
    std::size_t max_length_;
};

}  // namespace catmotif
