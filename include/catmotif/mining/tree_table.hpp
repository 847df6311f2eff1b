#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <catmotif/matrix/row_list.hpp>
#include <catmotif/mining/itemset_tree.hpp>
#include <catmotif/mining/kernels.hpp>
#include <catmotif/mining/mask_table.hpp>

namespace catmotif::detail {

/// Stands in for the rows of an itemset once Apriori has counted them: for each item, the place in the tree of the
/// itemset with that item. The search reads results out of the tree through it. `ranks` are those of its items.
class TreeTable {
public:
    /// Becomes the table of the empty itemset. It borrows the tree.
    void assign(const ItemsetTree& tree) {
        tree_ = &tree;
        std::vector<Id> commoner;
        std::vector<Id> rarer;
        for (Id rank = 0; rank < tree.order().size(); ++rank) {
            places_.push_back(tree.extend({}, rank));
            if (rank >= tree.common().size()) {
                for (const ItemsetTree::Link link : tree.links(places_.back().node)) {
                    commoner.push_back(link.rank);
                    rarer.push_back(rank);
                }
            }
        }
        rarer_ = positions_by_label(commoner, places_.size());
        std::transform(rarer_.ids.begin(), rarer_.ids.end(), rarer_.ids.begin(), [&](Id pair) { return rarer[pair]; });
    }

    /// How many of the rising `ranks` are of common items.
    [[nodiscard]] std::size_t count_common(std::span<const Id> ranks) const noexcept {
        return static_cast<std::size_t>(std::lower_bound(ranks.begin(), ranks.end(), tree_->common().size()) -
                                        ranks.begin());
    }

    /// Lists the items below `limit` that are frequent with `own`.
    void tally(std::span<const Id> ranks, std::size_t limit, Id own, Extensions& out) const {
        Id* const ids = room(out.ids, limit);
        Weight* const counts = room(out.counts, limit);
        out.size = 0;
        const auto offer = [&](Id item, Weight count) {
            ids[out.size] = item;
            counts[out.size] = count;
            out.size += static_cast<std::size_t>(count >= tree_->order().min_count());
        };
        const auto look_up = [&](Id item) { offer(item, tree_->count(place_of_both(ranks, own, item))); };
        const std::size_t common = count_common(ranks);
        for (Id item = 0; item < std::min<std::size_t>(common, own); ++item) {
            look_up(item);
        }
        if (own > common) {
            const Id* rank = ranks.data() + common;
            for (const ItemsetTree::Link link : tree_->links(places_[own].node)) {
                rank = std::lower_bound(rank, &ranks[own], link.rank);
                if (rank != &ranks[own] && *rank == link.rank) {
                    offer(static_cast<Id>(rank - ranks.data()), tree_->count(link.node));
                }
            }
        }
        if (limit > own && own >= common && rarer_.rows() != 0) {
            std::for_each(rarer_.row(own).begin(), rarer_.row(own).end(), look_up);
            return;
        }
        for (Id item = own + 1; item < limit; ++item) {
            look_up(item);
        }
    }

    /// Becomes `source` below `own`, with only `items`, numbered anew from 0.
    void narrow(const TreeTable& source, std::span<const Id> ranks, Id own, std::span<const Id> items) {
        tree_ = source.tree_;
        own_ = source.places_[own];
        places_.resize(items.size());
        std::transform(items.begin(), items.end(), places_.begin(),
                       [&](Id item) { return source.place_of_both(ranks, own, item); });
    }

    /// Writes one row for each class, over the first items, whose `ranks` are at most 64. A row has the items that the
    /// whole class holds: of those that are not common, that tells which itemsets are closed, but not their counts.
    void write_classes(std::span<const Id> ranks, MaskTable& out) const {
        const std::span<const Id> masks = tree_->common().masks();
        const std::size_t common = count_common(ranks);
        MaskTable::Row* const rows = out.reset(masks.size() + 1);
        std::size_t size = 0;
        const auto write = [&](Id mask, auto weight_in) {
            const Weight weight = (own_.common & ~mask) == 0 ? weight_in(own_.node) : 0;
            rows[size] = {0, weight};
            for (std::size_t item = 0; item < ranks.size() && weight != 0; ++item) {
                const Id node = places_[item].node;
                const bool held =
                    item < common ? ((mask >> ranks[item]) & 1U) != 0 : node != no_id && weight_in(node) == weight;
                rows[size].mask |= static_cast<std::uint64_t>(held) << item;
            }
            size += static_cast<std::size_t>(weight != 0);
        };
        for (std::size_t at = 0; at < masks.size(); ++at) {
            write(masks[at], [&](Id node) { return tree_->classes(node)[at]; });
        }
        write(0, [&](Id node) {
            return tree_->count(node) -
                   std::accumulate(tree_->classes(node).begin(), tree_->classes(node).end(), Weight{0});
        });
        static_cast<void>(out.reset(size));
    }

    /// How many of the first `ranks` are of common items that are frequent all together.
    [[nodiscard]] std::size_t frequent_run(std::span<const Id> ranks) const noexcept {
        ItemsetTree::Place place = own_;
        std::size_t run = 0;
        for (const std::size_t common = count_common(ranks); run < common; ++run) {
            place = tree_->extend(place, ranks[run]);
            if (tree_->count(place) < tree_->order().min_count()) {
                break;
            }
        }
        return run;
    }

private:
    [[nodiscard]] ItemsetTree::Place place_of_both(std::span<const Id> ranks, Id one, Id other) const noexcept {
        return tree_->extend(places_[std::max(one, other)], ranks[std::min(one, other)]);
    }

    const ItemsetTree* tree_ = nullptr;
    ItemsetTree::Place own_;
    std::vector<ItemsetTree::Place> places_;
    RowList rarer_;  // For the empty itemset, whose items are too many to try: the rarer ones that go with each.
};

}  // namespace catmotif::detail
