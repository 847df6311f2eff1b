#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/mining/common_items.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/options.hpp>

namespace catmotif::detail {

/// The count of every frequent itemset, in a prefix tree whose paths run from the rarest item to the commonest. Nodes
/// are numbered level by level, and node 0 is the empty itemset. Most itemsets need no node of their own: an item that
/// is in all the rows of a node leads back to that node, and the common items are held as each node's classes.
class ItemsetTree {
public:
    static constexpr std::size_t default_max_bytes = 2'000'000'000;

    /// The way from a node to its itemset with one commoner item.
    struct Link {
        Id rank = 0;
        Id node = 0;
    };

    /// An itemset. Its node is `no_id` if the items that are not common are not frequent together.
    struct Place {
        Id node = 0;
        Id common = 0;  ///< Its common items, as bits.
    };

    /// The single items alone.
    ItemsetTree(ItemOrder order, CommonItems common, std::size_t max_bytes)
        : order_(std::move(order)),
          common_(std::move(common)),
          max_bytes_(max_bytes),
          nodes_{{order_.total(), 0, no_id, 0, 0}},
          classes_(common_.weights().begin(), common_.weights().end()) {
        for (auto rank = static_cast<Id>(common_.size()); rank < order_.size(); ++rank) {
            add(0, rank, order_.counts()[rank]);
        }
    }

    [[nodiscard]] const ItemOrder& order() const noexcept { return order_; }
    [[nodiscard]] const CommonItems& common() const noexcept { return common_; }
    [[nodiscard]] Id size() const noexcept { return static_cast<Id>(nodes_.size()); }
    [[nodiscard]] Id rank(Id node) const noexcept { return nodes_[node].rank; }
    [[nodiscard]] Id parent(Id node) const noexcept { return nodes_[node].parent; }
    [[nodiscard]] Weight count(Id node) const noexcept { return nodes_[node].count; }

    /// By rising rank.
    [[nodiscard]] std::span<const Link> links(Id node) const noexcept {
        return {links_.data() + nodes_[node].first_link, nodes_[node].links};
    }

    /// The weight of the node's rows in each class.
    [[nodiscard]] std::span<const Weight> classes(Id node) const noexcept {
        return {classes_.data() + node * common_.masks().size(), common_.masks().size()};
    }

    /// Records a frequent extension. They must come in the order of their parents, and then of their ranks. Throws
    /// TooManyResults if the tree outgrows its memory.
    void add(Id parent, Id rank, Weight count) {
        if (nodes_[parent].links++ == 0) {
            nodes_[parent].first_link = static_cast<Id>(links_.size());
        }
        if (parent != 0 && count == nodes_[parent].count) {
            links_.push_back({rank, parent});
        } else {
            links_.push_back({rank, size()});
            nodes_.push_back({count, parent, rank, 0, 0});
        }
        if (nodes_.size() * (sizeof(Node) + common_.weights().size_bytes()) + links_.size() * sizeof(Link) >
            max_bytes_) {
            throw TooManyResults(ResultLimit::apriori, "Apriori's tree of frequent itemsets would take more than " +
                                                           std::to_string(max_bytes_ / 1'000'000) + " MB");
        }
    }

    /// Appends the classes of the next nodes that have none.
    void add_classes(std::span<const Weight> weights) {
        classes_.insert(classes_.end(), weights.begin(), weights.end());
    }

    /// Where the link of `rank` leads from `node`; `no_id` if there is none.
    [[nodiscard]] Id follow(Id node, Id rank) const noexcept {
        if (node == 0 || node == no_id) {
            return node == 0 ? rank + 1 - static_cast<Id>(common_.size()) : no_id;
        }
        const std::span<const Link> all = links(node);
        const auto link = std::partition_point(all.begin(), all.end(), [&](Link each) { return each.rank < rank; });
        return link != all.end() && link->rank == rank ? link->node : no_id;
    }

    /// The itemset with one more item, which is commoner than all of its own.
    [[nodiscard]] Place extend(Place place, Id rank) const noexcept {
        return rank < common_.size() ? Place{place.node, place.common | (Id{1} << rank)}
                                     : Place{follow(place.node, rank), 0};
    }

    /// Below the threshold if the place is of an itemset that is not frequent.
    [[nodiscard]] Weight count(Place place) const noexcept {
        if (place.node == no_id || place.common == 0) {
            return place.node == no_id ? 0 : count(place.node);
        }
        const std::span<const Weight> weights = classes(place.node);
        Weight sum = 0;
        for (std::size_t at = 0; at < weights.size(); ++at) {
            sum += weights[at] * static_cast<Weight>((place.common & ~common_.masks()[at]) == 0);
        }
        return sum;
    }

    /// The count of each frequent itemset, given as ranks; or with `bodies`, for each of its items, that of the others.
    [[nodiscard]] std::vector<Weight> count(const RowList& itemsets, bool bodies) const {
        std::vector<Weight> counts;
        std::vector<Id> path;
        for (std::size_t at = 0; at < itemsets.rows(); ++at) {
            path.assign(itemsets.row(at).begin(), itemsets.row(at).end());
            std::sort(path.begin(), path.end(), std::greater<>());
            for (const Id head : bodies ? itemsets.row(at) : std::span(&no_id, 1)) {
                Place place;
                for (const Id rank : path) {
                    place = rank == head ? place : extend(place, rank);
                }
                counts.push_back(count(place));
            }
        }
        return counts;
    }

private:
    struct Node {
        Weight count;
        Id parent;
        Id rank;
        Id first_link;
        Id links;
    };

    ItemOrder order_;
    CommonItems common_;
    std::size_t max_bytes_;
    std::vector<Node> nodes_;
    std::vector<Link> links_;
    std::vector<Weight> classes_;
};

}  // namespace catmotif::detail
