#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// Where patterns lie in the tree of splits, as in a Clustering. Those that lie close tend to be alike.
struct Kinship {
    std::span<const Id> homes{};
    std::span<const Id> parents{};

    /// The patterns, with those under each group side by side. The numbers of the groups, which depend on the pace of
    /// threads, do not matter: siblings come in the order of their first patterns.
    [[nodiscard]] std::vector<Id> order() const {
        std::vector<Id> below(parents.size());
        for (const Id home : homes) {
            ++below[home];
        }
        for (std::size_t group = parents.size(); group-- > 1;) {
            below[parents[group]] += below[group];
        }
        std::vector<Id> next(parents.size(), no_id);  // The first free place in each group's range.
        next[0] = 0;
        std::vector<Id> path;
        std::vector<Id> patterns(homes.size());
        for (Id pattern = 0; pattern < homes.size(); ++pattern) {
            for (Id group = homes[pattern]; next[group] == no_id; group = parents[group]) {
                path.push_back(group);
            }
            for (; !path.empty(); path.pop_back()) {
                Id& free = next[parents[path.back()]];
                next[path.back()] = std::exchange(free, free + below[path.back()]);
            }
            patterns[next[homes[pattern]]++] = pattern;
        }
        return patterns;
    }
};

}  // namespace catmotif::detail
