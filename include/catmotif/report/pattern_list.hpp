#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <queue>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/model/decomposition_model.hpp>
#include <catmotif/report/group_table.hpp>
#include <catmotif/report/telling_items.hpp>

namespace catmotif::detail {

/// A model's patterns as a table and as a tree. Both are bounded in bytes, whatever the model holds.
class PatternList {
public:
    explicit PatternList(const DecompositionModel& model)
        : model_(&model),
          tree_(&model.decomposition.hierarchy()),
          groups_(tree_->nodes()),
          telling_(model.decomposition.patterns(), most_listed_groups) {
        for (Node node = 0; node < tree_->nodes(); ++node) {
            if (tree_->is_leaf(node)) {
                groups_[node] = {row_weight(model.decomposition.patterns(), node), 1, node};
            }
            if (node != tree_->root()) {
                Group& parent = groups_[tree_->parents()[node]];
                parent.rows += groups_[node].rows;
                parent.patterns += groups_[node].patterns;
                parent.heaviest = std::min(parent.heaviest, groups_[node].heaviest);
            }
        }
    }

    [[nodiscard]] std::vector<Weight> weights() const {
        std::vector<Weight> weights(tree_->leaves());
        std::transform(groups_.data(), groups_.data() + weights.size(), weights.begin(),
                       [](const Group& group) { return group.rows; });
        return weights;
    }

    /// The heaviest patterns.
    [[nodiscard]] std::vector<GroupLine> lines() const {
        std::vector<GroupLine> lines;
        for (Node pattern = 0; pattern < std::min(tree_->leaves(), most_listed_groups); ++pattern) {
            lines.push_back({pattern, groups_[pattern].rows, items(telling_.rarest_first(row(pattern)), 1500)});
        }
        return lines;
    }

    [[nodiscard]] std::string tree() const {
        const Children shown = choose_nodes();
        std::string html;
        // Each entry is a node to write, or a group to close.
        std::vector<std::pair<Node, bool>> stack{{tree_->root(), false}};
        while (!stack.empty()) {
            const auto [node, closing] = stack.back();
            stack.pop_back();
            const auto children = shown.find(node);
            if (closing) {
                html += left_out(node, children->second) + "</details>\n";
            } else if (children == shown.end()) {
                html += element("div", describe(node));
            } else {
                html += (node == tree_->root() ? "<details open>" : "<details>") + element("summary", describe(node));
                stack.emplace_back(node, true);
                std::for_each(children->second.rbegin(), children->second.rend(),
                              [&](auto child) { stack.emplace_back(child, false); });
            }
        }
        return element("div", html, "class=tree");
    }

private:
    using Node = Hierarchy::Node;
    using Children = std::map<Node, std::vector<Node>>;

    struct Group {
        Weight rows = 0;
        std::size_t patterns = 0;
        Node heaviest = no_id;
    };

    /// The children to show under each group that opens: the heaviest groups open first.
    [[nodiscard]] Children choose_nodes() const {
        constexpr std::size_t most_nodes = 1500;
        constexpr std::size_t most_children = 25;
        constexpr std::size_t most_depth = 24;
        const auto lighter = [&](Node a, Node b) {
            return std::pair(groups_[a].rows, b) < std::pair(groups_[b].rows, a);
        };
        std::priority_queue<Node, std::vector<Node>, decltype(lighter)> waiting(lighter, {tree_->root()});
        Children shown;
        for (std::size_t nodes = 0; !waiting.empty() && nodes < most_nodes;) {
            const Node node = waiting.top();
            waiting.pop();
            const std::span<const Node> all = tree_->children(node);
            std::vector<Node>& children = shown[node] = std::vector<Node>(std::min(all.size(), most_children));
            std::ranges::partial_sort_copy(all, children, [&](Node a, Node b) { return lighter(b, a); });
            nodes += children.size();
            for (const Node child : children) {
                if (!tree_->is_leaf(child) && tree_->depth(child) < most_depth) {
                    waiting.push(child);
                }
            }
        }
        return shown;
    }

    [[nodiscard]] std::string left_out(Node node, std::span<const Node> shown) const {
        Group rest = groups_[node];
        for (const Node child : shown) {
            rest.rows -= groups_[child].rows;
            rest.patterns -= groups_[child].patterns;
        }
        return rest.patterns == 0 ? ""
                                  : element("div", aside("and " + counted(rest.rows, "row") + " in " +
                                                         counted(rest.patterns, "more pattern")));
    }

    [[nodiscard]] std::string describe(Node node) const {
        const Group& group = groups_[node];
        const std::string rows = element("b", counted(group.rows, "row")) + ' ';
        const std::string patterns = "in " + counted(group.patterns, "pattern");
        if (node == tree_->root() || group.patterns == 0) {
            return rows + aside(patterns);
        }
        // Siblings share most of their items, so those that the heaviest of them lacks come first.
        const std::span<const Id> own = row(group.heaviest);
        const std::span<const Id> shared = row(groups_[tree_->parents()[node]].heaviest);
        if (own.empty() && !tree_->is_leaf(node)) {
            return rows + aside(patterns + ", the largest with no items");
        }
        std::vector<Id> columns = telling_.rarest_first(own);
        std::stable_partition(columns.begin(), columns.end(),
                              [&](Id column) { return !std::ranges::binary_search(shared, column); });
        return rows + aside(tree_->is_leaf(node) ? "in pattern " + std::to_string(node) : patterns + ", such as") +
               ' ' + items(columns, 160);
    }

    [[nodiscard]] std::span<const Id> row(Node pattern) const { return model_->decomposition.patterns().row(pattern); }

    /// The names of `columns`, until they pass `most_bytes`.
    [[nodiscard]] std::string items(std::span<const Id> columns, std::size_t most_bytes) const {
        std::string html = columns.empty() ? aside("no items") : "";
        for (std::size_t at = 0; at < columns.size(); ++at) {
            if (html.size() > most_bytes) {
                return html + aside("and&nbsp;" + grouped(columns.size() - at) + "&nbsp;more");
            }
            const std::string name = chip(model_->item_name(columns[at]));
            html += telling_.is_common(columns[at]) ? element("span", name, "class=common") : name;
        }
        return html;
    }

    const DecompositionModel* model_;
    const Hierarchy* tree_;
    std::vector<Group> groups_;
    TellingItems telling_;
};

}  // namespace catmotif::detail
