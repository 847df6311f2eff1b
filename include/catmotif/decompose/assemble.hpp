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
    const RowList& loners = rows.loners.list;
    std::vector<Weight> weights = clustering.weights(rows);
    weights.insert(weights.end(), rows.loners.weights.begin(), rows.loners.weights.end());
    rows.list = {};
    rows.loners.weights = std::vector<Weight>();

    // A million loners make each of these lists large, so each goes as soon as it has served.
    std::vector<Id> order = order_by(weights, Direction::falling);
    done.weights = select<Weight>(weights, order, team);
    weights = std::vector<Weight>();
    const std::size_t found = clustering.size();
    std::vector<Id> homes = large_vector<Id>(order.size(), team);
    done.patterns = sized_rows(order.size(), team, [&](std::size_t at) -> std::size_t {
        return order[at] < found ? clustering.sizes[order[at]] : loners.length(order[at] - found);
    });
    parallel_blocks(order.size(), 1024, workers, [&](std::size_t at, std::size_t end, std::size_t /*worker*/) {
        std::vector<Id> decoded;
        for (; at < end; ++at) {
            if (order[at] < found) {
                decoded.clear();
                rows.space.decode(clustering.patterns.row(order[at]), decoded);
                homes[at] = clustering.homes[order[at]];
            }
            const std::span<const Id> ids = order[at] < found ? decoded : loners.row(order[at] - found);
            std::copy(ids.begin(), ids.end(), done.patterns.writable(at).begin());
        }
    });
    const std::size_t engine_rows = clustering.labels.size();
    const std::size_t all_rows = engine_rows + loners.rows();
    rows.loners = {};
    order = inverse_order(order);
    resize_large(done.labels, all_rows, team);
    team.for_each(all_rows, [&](std::size_t row) {
        const Id place = rows.place(static_cast<Id>(row));
        done.labels[row] = order[place < engine_rows ? clustering.labels[place] : found + place - engine_rows];
    });
    rows = {};
    order = std::vector<Id>();
    done.hierarchy = build_hierarchy(std::move(homes), std::move(clustering.parents));
    return done;
}

}  // namespace catmotif::detail
