#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/kernels.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif::detail {

/// Every frequent itemset with its count, as a prefix tree. A path runs from the rarest item to the commonest. Nodes
/// are numbered level by level, so a node's children are adjacent, by rising rank. Node 0 is the empty itemset.
class ItemsetTree final : public ItemsetSource {
public:
    static constexpr std::size_t max_size = 200'000'000;

    /// The single items alone.
    explicit ItemsetTree(ItemOrder order) : order_(std::move(order)), nodes_{{order_.total(), 0, no_id, 0, 0}} {
        for (Id rank = 0; rank < order_.size(); ++rank) {
            add(0, rank, order_.counts()[rank]);
        }
    }

    [[nodiscard]] const ItemOrder& order() const override { return order_; }
    [[nodiscard]] Id size() const noexcept { return static_cast<Id>(nodes_.size()); }
    [[nodiscard]] Id rank(Id node) const noexcept { return nodes_[node].rank; }
    [[nodiscard]] Id parent(Id node) const noexcept { return nodes_[node].parent; }
    [[nodiscard]] Id first_child(Id node) const noexcept { return nodes_[node].first; }
    [[nodiscard]] Id end_child(Id node) const noexcept { return nodes_[node].end; }

    /// Appends a node. Nodes must come in the order of their parents, and then of their ranks.
    void add(Id parent, Id rank, Weight count) {
        if (size() > max_size) {
            refuse();
        }
        if (nodes_[parent].end == 0) {
            nodes_[parent].first = size();
        }
        nodes_.push_back({count, parent, rank, 0, 0});
        nodes_[parent].end = size();
    }

    [[noreturn]] static void refuse() {
        throw TooManyResults(
            ResultLimit::apriori,
            "Apriori holds every frequent itemset, and there are more than its limit of " + std::to_string(max_size));
    }

    /// The first of the nodes [begin, end), which are siblings, whose rank is at least `rank`.
    [[nodiscard]] Id seek(Id begin, Id end, Id rank) const noexcept {
        const auto is_before = [rank](const Node& node) { return node.rank < rank; };
        return static_cast<Id>(std::partition_point(nodes_.data() + begin, nodes_.data() + end, is_before) -
                               nodes_.data());
    }

    /// The node reached from `node` by falling `ranks`. Throws ArgumentError if there is none.
    [[nodiscard]] Id descend(Id node, std::span<const Id> ranks) const {
        for (const Id rank : ranks) {
            const Id end = end_child(node);
            node = node == 0 && rank < order_.size() ? rank + 1 : seek(first_child(node), end, rank);
            if (node == end || nodes_[node].rank != rank) {
                throw ArgumentError("the frequent itemsets are not complete: a subset of one of them is missing");
            }
        }
        return node;
    }

    /// A place in the tree, which knows its subsets that lack one item. They are children of its parent's, so a move
    /// to a nearby node costs one search for each item.
    class alignas(64) Cursor {
    public:
        explicit Cursor(const ItemsetTree& tree) : tree_(&tree) {}

        /// Moves to `node`, an itemset of `length` items. Returns the subset that lacks each item of its path.
        std::span<const Id> subsets_of(Id node, std::size_t length) {
            Level& level = room(levels_, length + 1)[length];
            if (level.node != node) {
                const std::span<const Id> above = subsets_of(tree_->parent(node), length - 1);
                const Id rank = tree_->rank(node);
                level.node = node;
                level.subsets.assign(length, tree_->parent(node));
                for (std::size_t lacked = 0; lacked < above.size(); ++lacked) {
                    level.subsets[lacked] = tree_->descend(above[lacked], {&rank, 1});
                }
            }
            return level.subsets;
        }

    private:
        struct Level {
            Id node = 0;
            std::vector<Id> subsets{};
        };

        const ItemsetTree* tree_;
        std::vector<Level> levels_;
    };

    void walk(const Goal& goal, std::span<Visitor* const> visitors, const ProgressCallback& progress) const override {
        std::vector<bool> ruled_out(size());
        if (goal.kind != ItemsetKind::all) {
            each_subset([&](Id node, Id subset, Id /*rank*/) {
                if (goal.ruled_out(nodes_[subset].count, nodes_[node].count)) {
                    ruled_out[subset] = true;
                }
            });
        }
        const Heads heads = goal.heads ? find_heads() : Heads{};
        ProgressMeter meter(progress, "mining", size());
        Visitor& visitor = *visitors.front();
        const auto deliver = [&] {
            if (const Delivery delivery = visitor.finish()) {
                delivery();
            }
        };
        std::size_t seen = 0;
        each_node(goal.max_length, [&](Id node, std::span<const Id> path) {
            if (goal.heads) {
                const std::span<const Id> ranks = heads.ranks.row(node);
                visitor.visit({path,
                               {},
                               nodes_[node].count,
                               ranks,
                               std::span(heads.counts).subspan(heads.ranks.offsets[node], ranks.size())});
            } else if (!ruled_out[node]) {
                visitor.visit({path, {}, nodes_[node].count});
            }
            if (visitor.pending >= Visitor::batch) {
                deliver();
            }
            if (++seen % Visitor::batch == 0) {
                meter.advance(Visitor::batch);
            }
        });
        deliver();
    }

    [[nodiscard]] RankCounts counter() const override {
        return [this](const RowList& itemsets) {
            std::vector<Weight> counts(itemsets.rows());
            std::vector<Id> path;
            for (std::size_t at = 0; at < counts.size(); ++at) {
                path.assign(itemsets.row(at).begin(), itemsets.row(at).end());
                std::sort(path.begin(), path.end(), std::greater<>());
                counts[at] = nodes_[descend(0, path)].count;
            }
            return counts;
        };
    }

private:
    struct Node {
        Weight count;
        Id parent;
        Id rank;
        Id first;
        Id end;
    };

    /// For each node, the items that are frequent with it.
    struct Heads {
        RowList ranks{};
        std::vector<Weight> counts{};
    };

    /// Visits the nodes but the root, down to `max_length`, in the order of results.
    void each_node(std::size_t max_length, FunctionRef<void(Id, std::span<const Id>)> visit) const {
        std::vector<Id> path;
        for (Id node = max_length == 0 ? 0 : first_child(0); node != 0;) {
            path.push_back(rank(node));
            visit(node, path);
            if (first_child(node) != 0 && path.size() < max_length) {
                node = first_child(node);
                continue;
            }
            for (path.pop_back(); node + 1 == end_child(parent(node)); path.pop_back()) {
                node = parent(node);
                if (node == 0) {
                    return;
                }
            }
            ++node;
        }
    }

    /// Calls `visit(node, subset, rank)` for each node and each subset that lacks one item of it. A subset meets the
    /// items that it lacks by rising rank.
    void each_subset(FunctionRef<void(Id, Id, Id)> visit) const {
        Cursor cursor(*this);
        each_node(MiningOptions::unlimited, [&](Id node, std::span<const Id> path) {
            const std::span<const Id> subsets = cursor.subsets_of(node, path.size());
            for (std::size_t lacked = 0; lacked < path.size(); ++lacked) {
                visit(node, subsets[lacked], path[lacked]);
            }
        });
    }

    [[nodiscard]] Heads find_heads() const {
        Heads heads{{std::vector<std::size_t>(nodes_.size() + 2), {}}};
        std::vector<std::size_t>& offsets = heads.ranks.offsets;
        each_subset([&](Id /*node*/, Id subset, Id /*rank*/) { ++offsets[subset + 2]; });
        std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
        heads.ranks.ids.resize(offsets.back());
        heads.counts.resize(offsets.back());
        each_subset([&](Id node, Id subset, Id rank) {
            heads.ranks.ids[offsets[subset + 1]] = rank;
            heads.counts[offsets[subset + 1]++] = nodes_[node].count;
        });
        return heads;
    }

    ItemOrder order_;
    std::vector<Node> nodes_;
};

/// The tree of those of `itemsets` that reach `min_count`. They come in any order, each once, with all their subsets.
[[nodiscard]] inline ItemsetTree build_tree(const Itemsets& itemsets, Weight total, Weight min_count) {
    std::vector<Item> items;
    std::vector<Weight> counts;
    std::vector<std::vector<std::size_t>> by_length;
    for (std::size_t at = 0; at < itemsets.size(); ++at) {
        const Itemset itemset = itemsets[at];
        if (itemset.items.size() == 1) {
            items.push_back(itemset.items.front());
            counts.push_back(itemset.count);
        } else if (itemset.items.size() > 1 && itemset.count >= min_count) {
            room(by_length, itemset.items.size())[itemset.items.size() - 1].push_back(at);
        }
    }
    const auto refuse_repeat = [] { throw ArgumentError("a frequent itemset is given twice"); };
    std::vector<Item> rising = items;
    radix_sort(rising, [](Item item) { return item; });
    if (std::adjacent_find(rising.begin(), rising.end()) != rising.end()) {
        refuse_repeat();
    }
    ItemsetTree tree(ItemOrder(items, counts, total, min_count));
    RowList path;
    for (const std::vector<std::size_t>& level : by_length) {
        std::vector<std::pair<std::uint64_t, Weight>> nodes;  // The parent in the high half, and the rank in the low.
        for (const std::size_t at : level) {
            path.ids.clear();
            tree.order().append_ranks(itemsets[at].items, path);
            std::sort(path.ids.begin(), path.ids.end(), std::greater<>());
            const Id parent = tree.descend(0, std::span(path.ids).first(path.ids.size() - 1));
            nodes.emplace_back((std::uint64_t{parent} << 32U) | path.ids.back(), itemsets[at].count);
        }
        radix_sort(nodes, [](const auto& node) { return node.first; });
        for (std::size_t at = 0; at < nodes.size(); ++at) {
            if (at > 0 && nodes[at].first == nodes[at - 1].first) {
                refuse_repeat();
            }
            tree.add(static_cast<Id>(nodes[at].first >> 32U), static_cast<Id>(nodes[at].first), nodes[at].second);
        }
    }
    return tree;
}

}  // namespace catmotif::detail
