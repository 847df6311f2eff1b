#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/pages.hpp>
#include <catmotif/decompose/split_job.hpp>
#include <catmotif/decompose/splitter.hpp>

namespace catmotif::detail {

/// Splits the rows until each is within the ball around its pattern.
[[nodiscard]] inline Clustering partition(const PreparedRows& rows, const StepPolicies& policies, const Ball& ball,
                                          const Runtime& runtime) {
    SplitJob job{rows,
                 policies,
                 ball,
                 runtime.set,
                 ProgressMeter(runtime.progress, "splitting", rows.rows()),
                 WorkQueue<PendingGroups>(rows.rows() < 512 ? 1 : runtime.workers)};
    const Team team(runtime.workers);
    Clustering& result = job.result;
    resize_large(result.labels, rows.rows(), team);
    resize_large(result.mismatches, rows.rows(), team);

    // A row that shares no column is a leaf, and among very many columns a step to find that out is slow.
    std::vector<Id> placed = rows.unshared;
    if (rows.empty_row != no_id) {
        placed.push_back(rows.empty_row);
    }
    result.patterns = select_rows(rows.list, placed, team);
    result.sizes = select<Id>(rows.sizes, placed, team);
    result.homes.resize(placed.size());
    team.for_each(placed.size(), [&](std::size_t leaf) { result.labels[placed[leaf]] = static_cast<Id>(leaf); });
    job.meter.advance(placed.size());

    if (placed.size() != rows.rows()) {
        PendingGroups root{.heads = {{0, Random(policies.seed), placed}}};
        root.members.ids = identity_order(rows.rows());
        root.members.close();
        root.bases.add(rows.space.flipped());
        job.queue.push(std::move(root));
    }

    std::vector<std::unique_ptr<Splitter>> splitters(runtime.workers);
    job.queue.drain([&](PendingGroups& groups, std::size_t worker) {
        if (!splitters[worker]) {
            splitters[worker] = std::make_unique<Splitter>(job);
        }
        splitters[worker]->run(groups, worker);
    });
    result.parents.resize(job.nodes);
    std::size_t ones = result.patterns.ids.size();
    for (const std::unique_ptr<Splitter>& splitter : splitters) {
        ones += splitter ? splitter->findings().leaves.patterns.ids.size() : 0;
    }
    reserve_large(result.patterns.ids, ones, team);
    result.patterns.offsets.reserve(rows.rows() + 1);
    for (std::unique_ptr<Splitter>& splitter : splitters) {
        if (splitter) {
            splitter->findings().deliver(result, team);
            splitter.reset();
        }
    }
    tidy(result, runtime.workers);
    return std::move(result);
}

}  // namespace catmotif::detail
