#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/progress.hpp>
#include <catmotif/core/random.hpp>
#include <catmotif/core/work_queue.hpp>
#include <catmotif/decompose/clustering.hpp>
#include <catmotif/decompose/job.hpp>
#include <catmotif/decompose/metric.hpp>
#include <catmotif/decompose/prepared_rows.hpp>

namespace catmotif::detail {

/// Groups of rows that wait to be split. Small ones travel together, so that a task outweighs its handover.
struct PendingGroups {
    struct Head {
        Id node = 0;
        Random random{};               ///< From the group's place in the tree, so that no thread's pace matters.
        std::span<const Id> placed{};  ///< Rows of the group that have their leaves already.
    };

    std::vector<Head> heads{};
    RowList members{};
    RowList bases{};  ///< What each group's rows are XORed with.
};

/// What the workers of one partition share.
struct SplitJob {
    const PreparedRows& rows;
    const StepPolicies& policies;
    const Ball& ball;
    InstructionSet set;
    ProgressMeter meter;
    WorkQueue<PendingGroups> queue;
    Clustering result{};
    std::atomic<Id> nodes{1};
};

/// One worker's leaves and groups.
struct Findings {
    Clustering leaves{};
    std::vector<std::pair<Id, Id>> placed{};  ///< A row and its leaf.
    std::vector<std::pair<Id, Id>> edges{};   ///< A group and its parent.

    void deliver(Clustering& result, const Team& team) const {
        const auto first = static_cast<Id>(result.size());
        result.append(leaves, team);
        team.for_each(placed.size(),
                      [&](std::size_t at) { result.labels[placed[at].first] = first + placed[at].second; });
        for (const auto& [node, parent] : edges) {
            result.parents[node] = parent;
        }
    }
};

}  // namespace catmotif::detail
