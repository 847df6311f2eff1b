#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <catmotif/mining/itemset_tree.hpp>
#include <catmotif/mining/kernels.hpp>

namespace catmotif::detail {

/// Marks the rank of a candidate that needs no counting: every row of a subset holds the item, so the itemset's do.
inline constexpr Id implied_mark = Id{1} << 31U;

/// Apriori's join and prune in one, for one worker.
class alignas(64) CandidateMaker {
public:
    explicit CandidateMaker(const ItemsetTree& tree) : tree_(&tree) {}

    /// Appends the ranks that extend `node`, of `length` items, to an itemset all of whose subsets are frequent. They
    /// are those that extend each of its own subsets, so lists of links are intersected.
    void append(Id node, std::size_t length, std::vector<Id>& out) {
        const std::size_t start = out.size();
        const Id parent = tree_->parent(node);
        for (const ItemsetTree::Link* link = tree_->links(parent).data(); link->node != node; ++link) {
            out.push_back(link->rank | (link->node == parent ? implied_mark : 0));
        }
        if (std::all_of(out.data() + start, out.data() + out.size(), [](Id rank) { return rank >= implied_mark; })) {
            return;
        }
        const std::span<const Id> subsets = subsets_of(node, length);
        for (std::size_t lacked = length - 1; lacked > 0 && out.size() > start; --lacked) {
            const Id subset = subsets[lacked - 1];
            const std::span<const ItemsetTree::Link> links = tree_->links(subset);
            std::size_t kept = start;
            for (std::size_t at = start, next = 0; at < out.size() && next < links.size();) {
                const Id rank = out[at] & ~implied_mark;
                const ItemsetTree::Link link = links[next];
                if (rank == link.rank) {
                    out[kept++] = out[at] | (link.node == subset ? implied_mark : 0);
                }
                at += static_cast<std::size_t>(rank <= link.rank);
                next += static_cast<std::size_t>(link.rank <= rank);
            }
            out.resize(kept);
        }
    }

private:
    struct Level {
        Id node = 0;
        std::vector<Id> subsets{};
    };

    /// The subset that lacks each item of the node's path. They are linked from its parent's, which are mostly those
    /// of the last call.
    std::span<const Id> subsets_of(Id node, std::size_t length) {
        Level& level = room(levels_, length + 1)[length];
        if (level.node != node) {
            const std::span<const Id> above = subsets_of(tree_->parent(node), length - 1);
            level.node = node;
            level.subsets.assign(length, tree_->parent(node));
            std::transform(above.begin(), above.end(), level.subsets.begin(),
                           [&](Id subset) { return tree_->follow(subset, tree_->rank(node)); });
        }
        return level.subsets;
    }

    const ItemsetTree* tree_;
    std::vector<Level> levels_;
};

}  // namespace catmotif::detail
