#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/results.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif {

/// Gets each batch of results on the worker that found it, at the same time as others and in no set order. `worker`
/// is below `worker_count(threads)`. What must happen in order, such as writing, goes into the Delivery that it
/// returns; the batch itself does not last that long.
template <MiningResult Result>
using BatchHandler = std::function<Delivery(const Results<Result>& batch, std::size_t worker)>;

namespace detail {

/// What a visitor needs to turn visits into results.
struct Reporting {
    const ItemOrder* order = nullptr;
    Goal goal{};

    /// The rule from a body of `body_count`, which is still to be filled in, to the item of rank `head`.
    [[nodiscard]] Rule rule(Weight body_count, Id head, Weight count) const noexcept {
        return {{}, order->item(head), count, body_count, order->counts()[head], order->total()};
    }
};

/// Turns visits into batches of results.
template <MiningResult Result>
class Lister final : public Visitor {
public:
    /// Batches are smaller if rules are `drawn` from them, since an itemset of n items has n² in its bodies.
    Lister(const Reporting& reporting, const BatchHandler<Result>& handler, std::size_t worker, bool drawn)
        : reporting_(reporting), spell_(*reporting.order), handler_(&handler), worker_(worker), drawn_(drawn) {}

    void visit(const Visit& visit) override {
        if constexpr (std::same_as<Result, Itemset>) {
            batch_.add({spell_(visit.core, visit.implied), visit.count, reporting_.order->total()});
            const std::size_t length = visit.core.size() + visit.implied.size();
            in_bodies_ += drawn_ ? length * length : 0;
        } else {
            std::span<const Item> body;
            for (std::size_t at = 0; at < visit.heads.size(); ++at) {
                if (reporting_.goal.confidence.reached_by(visit.head_counts[at], visit.count)) {
                    Rule rule = reporting_.rule(visit.count, visit.heads[at], visit.head_counts[at]);
                    rule.body = body = body.empty() ? spell_(visit.core) : body;
                    batch_.add(rule);
                }
            }
        }
        pending = batch_.size() + (batch_.items() + in_bodies_) / 16;
    }

    Delivery finish() override {
        Delivery delivery = batch_.empty() ? Delivery() : (*handler_)(batch_, worker_);
        batch_.clear();
        pending = in_bodies_ = 0;
        return delivery;
    }

private:
    Reporting reporting_;
    ItemSpeller spell_;
    const BatchHandler<Result>* handler_;
    std::size_t worker_;
    bool drawn_;
    std::size_t in_bodies_ = 0;
    Results<Result> batch_;
};

/// The rules that take one item of an itemset as the head and the others as the body. The bodies of a closed or maximal
/// itemset are seldom results themselves, so they are counted. A body that is given a count of 0 makes no rule.
inline void draw_rules(const Itemsets& itemsets, const Reporting& reporting,
                       FunctionRef<std::vector<Weight>(const RowList&)> count_bodies, Rules& rules) {
    constexpr std::size_t max_length = 5000;  // The rules of one itemset are held together: 200 MB of them.
    RowList ranks;
    for (const Itemset& itemset : itemsets) {
        if (itemset.items.size() > max_length) {
            throw LimitError("an itemset has " + std::to_string(itemset.items.size()) +
                             " items, but rules are drawn only from those of up to " + std::to_string(max_length) +
                             "; set a maximum length or a higher support");
        }
        reporting.order->append_ranks(itemset.items, ranks);
        ranks.close();
    }
    const std::vector<Weight> counts = count_bodies(ranks);
    rules.clear();
    std::vector<Item> body;
    for (std::size_t at = 0; at < itemsets.size(); ++at) {
        const Itemset itemset = itemsets[at];
        body.assign(itemset.items.begin() + 1, itemset.items.end());
        for (std::size_t head = 0; head <= body.size() && !body.empty(); ++head) {
            if (head != 0) {
                body[head - 1] = itemset.items[head - 1];
            }
            const std::size_t place = ranks.offsets[at] + head;
            if (counts[place] != 0 && reporting.goal.confidence.reached_by(itemset.count, counts[place])) {
                Rule rule = reporting.rule(counts[place], ranks.ids[place], itemset.count);
                rule.body = body;
                rules.add(rule);
            }
        }
    }
}

}  // namespace detail
}  // namespace catmotif
