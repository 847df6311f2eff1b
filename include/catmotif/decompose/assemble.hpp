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
[[nodiscard]] inline Assembled assemble(Clustering clustering, PreparedRows rows, double radius, std::size_t workers) {
    const Team team(workers);
    Assembled done{.fit = {radius, clustering.errors(rows)}};
    const std::size_t found = clustering.size();
    const auto loner = [&](Id pattern) { return rows.given.list.row(rows.loners[pattern - found]); };
    std::vector<Weight> weights = clustering.weights(rows);
    resize_large(weights, found + rows.loners.size(), team);
    team.for_each(rows.loners.size(),
                  [&](std::size_t at) { weights[found + at] = rows.given.weights[rows.loners[at]]; });
    rows.list = {};
    rows.given.weights = std::vector<Weight>();

    // A million loners make each of these lists large, so each goes as soon as it has served.
    std::vector<Id> order = order_by(weights, Direction::falling);
    done.weights = select<Weight>(weights, order, team);
    weights = std::vector<Weight>();
    std::vector<Id> homes = large_vector<Id>(order.size(), team);
    team.for_each(order.size(),
                  [&](std::size_t at) { homes[at] = order[at] < found ? clustering.homes[order[at]] : 0; });
    done.patterns = sized_rows(order.size(), team, [&](std::size_t at) -> std::size_t {
        return order[at] < found ? clustering.sizes[order[at]] : loner(order[at]).size();
    });
    // One worker builds the tree while the others write the patterns.
    constexpr std::size_t block = 1024;
    parallel_for(1 + divide_up(order.size(), block), workers_for(order.size() + done.patterns.ids.size(), workers),
                 [&](std::size_t task, std::size_t /*worker*/) {
                     if (task == 0) {
                         done.hierarchy = build_hierarchy(std::move(homes), std::move(clustering.parents));
                         return;
                     }
                     std::vector<Id> decoded;
                     for (std::size_t at = (task - 1) * block; at < std::min(task * block, order.size()); ++at) {
                         if (order[at] < found) {
                             decoded.clear();
                             rows.space.decode(clustering.patterns.row(order[at]), decoded);
                         }
                         const std::span<const Id> ids = order[at] < found ? decoded : loner(order[at]);
                         std::copy(ids.begin(), ids.end(), done.patterns.writable(at).begin());
                     }
                 });
    rows.given = {};
    const std::vector<Id> numbers = inverse_order(order, team);
    resize_large(done.labels, clustering.labels.size() + rows.loners.size(), team);
    team.for_each(clustering.labels.size(), [&](std::size_t row) {
        done.labels[rows.loners.empty() ? row : rows.kept[row]] = numbers[clustering.labels[row]];
    });
    team.for_each(rows.loners.size(), [&](std::size_t at) { done.labels[rows.loners[at]] = numbers[found + at]; });
    return done;
}

}  // namespace catmotif::detail
