#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/core/types.hpp>

namespace catmotif {

/// The tree of splits. Nodes below `leaves()` are the patterns of the same numbers. The others are groups that were
/// split further, each numbered above its children, so the root comes last.
class Hierarchy {
public:
    using Node = std::uint32_t;

    /// A root with every leaf directly below it.
    explicit Hierarchy(std::size_t leaves = 0)
        : Hierarchy(leaves, std::vector<Node>(leaves, static_cast<Node>(leaves))) {}

    /// From the parent of each node but the root. Throws ArgumentError unless they are numbered as described above.
    Hierarchy(std::size_t leaves, std::vector<Node> parents)
        : leaves_(leaves),
          parents_(std::move(parents)),
          starts_(parents_.size() + 2),
          children_(parents_.size()),
          depths_(parents_.size() + 1) {
        if (leaves > parents_.size()) {
            throw ArgumentError("a hierarchy needs a parent for each leaf");
        }
        for (std::size_t node = parents_.size(); node-- > 0;) {
            const Node parent = parents_[node];
            if (parent <= node || parent < leaves || parent > root()) {
                throw ArgumentError("each parent in a hierarchy must be a group numbered above its children");
            }
            depths_[node] = depths_[parent] + 1;
            ++starts_[parent];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::size_t node = parents_.size(); node-- > 0;) {
            children_[--starts_[parents_[node]]] = static_cast<Node>(node);
        }
    }

    [[nodiscard]] std::size_t nodes() const noexcept { return parents_.size() + 1; }
    [[nodiscard]] std::size_t leaves() const noexcept { return leaves_; }
    [[nodiscard]] Node root() const noexcept { return static_cast<Node>(parents_.size()); }
    [[nodiscard]] bool is_leaf(Node node) const noexcept { return node < leaves_; }
    /// The parent of each node but the root.
    [[nodiscard]] std::span<const Node> parents() const noexcept { return parents_; }
    [[nodiscard]] std::span<const Node> children(Node node) const noexcept {
        return {children_.data() + starts_[node], children_.data() + starts_[node + 1]};
    }
    /// The steps from the root to `node`.
    [[nodiscard]] std::size_t depth(Node node) const noexcept { return depths_[node]; }
    /// The depth of the deepest leaf. Costs O(nodes).
    [[nodiscard]] std::size_t height() const noexcept { return *std::max_element(depths_.begin(), depths_.end()); }

    bool operator==(const Hierarchy&) const = default;

private:
    std::size_t leaves_;
    std::vector<Node> parents_;
    std::vector<Node> starts_;
    std::vector<Node> children_;
    std::vector<Node> depths_;
};

}  // namespace catmotif
