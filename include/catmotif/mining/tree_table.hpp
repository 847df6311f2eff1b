#pragma once

#include <algorithm>
#include <cstddef>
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
        places_.resize(items.size());
        std::transform(items.begin(), items.end(), places_.begin(),
                       [&](Id item) { return source.place_of_both(ranks, own, item); });
    }

    /// Writes the rows that hold `own`, over the ranks of the common items: one row for each class.
    void select(Id own, MaskTable& out) const {
        const ItemsetTree::Place place = places_[own];
        const std::span<const Id> masks = tree_->common().masks();
        const std::span<const Weight> weights = tree_->classes(place.node);
        MaskTable::Row* const rows = out.reset(masks.size() + 1);
        rows[0] = {0, tree_->count(place)};
        std::size_t size = 1;
        for (std::size_t at = 0; at < masks.size(); ++at) {
            if (weights[at] != 0 && (place.common & ~masks[at]) == 0) {
                rows[size++] = {masks[at], weights[at]};
                rows[0].weight -= weights[at];
            }
        }
        static_cast<void>(out.reset(size));
    }

private:
    [[nodiscard]] ItemsetTree::Place place_of_both(std::span<const Id> ranks, Id one, Id other) const noexcept {
        return tree_->extend(places_[std::max(one, other)], ranks[std::min(one, other)]);
    }

    const ItemsetTree* tree_ = nullptr;
    std::vector<ItemsetTree::Place> places_;
    RowList rarer_;  // For the empty itemset, whose items are too many to try: the rarer ones that go with each.
};

}  // namespace catmotif::detail
