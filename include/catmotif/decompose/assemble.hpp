#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/decompose/assembled.hpp>
#include <catmotif/decompose/clustering.hpp>
#include <catmotif/decompose/hierarchy.hpp>
#include <catmotif/decompose/prepared_rows.hpp>

namespace catmotif::detail {

/// The tree over leaves that lie in the groups `homes`. Groups with fewer than two children are left out, and the rest
/// are numbered by the leaves alone, not by the order in which threads made them.
[[nodiscard]] inline Hierarchy build_hierarchy(std::vector<Id> homes, std::vector<Id> parents) {
    std::vector<Id> children(parents.size());
    for (const Id home : homes) {
        ++children[home];
    }
    for (std::size_t group = parents.size(); group-- > 1;) {
        children[parents[group]] += children[group] != 0 ? 1U : 0U;
    }
    const auto surviving = [&](Id group) { return group == 0 || children[group] > 1 ? group : parents[group]; };
    std::size_t groups = 0;
    for (std::size_t group = 1; group < parents.size(); ++group) {
        parents[group] = surviving(parents[group]);
        groups += children[group] > 1 ? 1U : 0U;
    }

    const std::size_t leaves = homes.size();
    std::vector<Id> numbers(parents.size(), no_id);
    Id next = numbers[0] = static_cast<Id>(leaves + groups);
    std::vector<Id> path;
    homes.resize(leaves + groups);
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
        const Id home = surviving(homes[leaf]);
        for (Id group = home; numbers[group] == no_id; group = parents[group]) {
            path.push_back(group);
        }
        for (; !path.empty(); path.pop_back()) {
            numbers[path.back()] = --next;
            homes[next] = numbers[parents[path.back()]];
        }
        homes[leaf] = numbers[home];
    }
    return {leaves, std::move(homes)};
}

/// Takes patterns out of the engine's column space, adds the loners, and puts the heaviest first.
[[nodiscard]] inline Assembled assemble(Clustering clustering, PreparedRows rows, double radius) {
    Assembled done{.fit = {radius, clustering.errors(rows)}};
    const RowList& loners = rows.loners.list;
    std::vector<Weight> weights = clustering.weights(rows);
    weights.insert(weights.end(), rows.loners.weights.begin(), rows.loners.weights.end());
    rows.list = {};
    rows.loners.weights = std::vector<Weight>();

    // A million loners make each of these lists large, so each goes as soon as it has served.
    std::vector<Id> order = order_by(weights, Direction::falling);
    done.weights.resize(order.size());
    std::transform(order.begin(), order.end(), done.weights.begin(), [&](Id pattern) { return weights[pattern]; });
    weights = std::vector<Weight>();
    std::vector<Id> homes(order.size());
    done.patterns.offsets.reserve(order.size() + 1);
    done.patterns.ids.reserve(std::accumulate(clustering.sizes.begin(), clustering.sizes.end(), loners.ids.size()) +
                              2 * rows.space.size() + 1);
    for (std::size_t at = 0; at < order.size(); ++at) {
        if (order[at] < clustering.size()) {
            rows.space.decode(clustering.patterns.row(order[at]), done.patterns.ids);
            done.patterns.close();
            homes[at] = clustering.homes[order[at]];
        } else {
            done.patterns.add(loners.row(order[at] - clustering.size()));
        }
    }
    const std::size_t engine_rows = clustering.labels.size();
    const std::size_t all_rows = engine_rows + loners.rows();
    rows.loners = {};
    order = inverse_order(order);
    done.labels.resize(all_rows);
    for (Id row = 0; row < done.labels.size(); ++row) {
        const Id place = rows.place(row);
        done.labels[row] =
            order[place < engine_rows ? clustering.labels[place] : clustering.size() + place - engine_rows];
    }
    rows = {};
    order = std::vector<Id>();
    done.hierarchy = build_hierarchy(std::move(homes), std::move(clustering.parents));
    return done;
}

}  // namespace catmotif::detail
