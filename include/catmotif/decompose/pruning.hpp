#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/decompose/clustering.hpp>
#include <catmotif/decompose/pattern_search.hpp>

namespace catmotif::detail {

/// Drops the patterns that cost least to lose, whatever becomes of the radius.
class Pruning {
public:
    Pruning(Clustering& clustering, const PreparedRows& rows, const Metric& metric, const Runtime& runtime)
        : clustering_(&clustering),
          rows_(&rows),
          metric_(&metric),
          runtime_(&runtime),
          dropped_(clustering.size()),
          refuges_(rows.rows()),
          moved_(rows.rows()) {}

    /// Drops in waves until `most` ≥ 1 patterns are left, and moves their rows to the nearest of those.
    void run(std::size_t most) {
        ProgressMeter meter(runtime_->progress, "dropping patterns", clustering_->size() - most);
        for (std::size_t excess = clustering_->size() - most; excess != 0;) {
            for_each_row(Effort::capped, meter, [&](Id row, PatternSearch& search) { find_refuge(row, search); });
            const std::size_t count = drop_cheapest(excess);
            excess -= count;
            meter.advance(count);
        }
        for_each_row(Effort::exact, meter, [&](Id row, PatternSearch& search) {
            if (moved_[row] != 0 || dropped_[clustering_->labels[row]] != 0) {
                move(row, nearest(row, no_id, search));
            }
        });
        tidy(*clustering_, runtime_->workers);
    }

private:
    void for_each_row(Effort effort, ProgressMeter& meter, FunctionRef<void(Id, PatternSearch&)> visit) {
        PatternIndex index(clustering_->patterns, clustering_->sizes, rows_->space.size(), no_id, runtime_->workers,
                           dropped_, {clustering_->homes, clustering_->parents});
        if (effort == Effort::exact) {
            index.prepare_for_exact();
        }
        std::vector<PatternSearch> searches(runtime_->workers, PatternSearch(index, *metric_, effort, runtime_->set));
        parallel_blocks(rows_->rows(), 256, searches.size(),
                        [&](std::size_t begin, std::size_t end, std::size_t worker) {
                            for (auto row = static_cast<Id>(begin); row < end; ++row) {
                                visit(row, searches[worker]);
                            }
                            meter.advance(0, worker);
                        });
    }

    [[nodiscard]] PatternMatch nearest(Id row, Id excluded, PatternSearch& search) const {
        return found(search.nearest({.ids = rows_->list.row(row), .size = rows_->sizes[row], .excluded = excluded}));
    }

    void move(Id row, const PatternMatch& match) noexcept {
        clustering_->labels[row] = match.pattern;
        clustering_->mismatches[row] = match.mismatches;
        moved_[row] = 1;
    }

    /// Gives a row a pattern, if it has lost its own, and knows which it would go to next.
    void find_refuge(Id row, PatternSearch& search) {
        PatternMatch& refuge = refuges_[row];
        if (dropped_[clustering_->labels[row]] != 0) {
            move(row, dropped_[refuge.pattern] != 0 ? nearest(row, no_id, search) : refuge);
            refuge = {};
        }
        if (refuge.pattern == no_id || dropped_[refuge.pattern] != 0) {
            refuge = nearest(row, clustering_->labels[row], search);
        }
    }

    /// Looks at the `count` patterns whose loss adds least to the stored size, and returns how many it dropped. A cost
    /// holds only while the pattern's refuge stays, so of two that count on each other only one goes.
    std::size_t drop_cheapest(std::size_t count) {
        const Clustering& now = *clustering_;
        std::vector<std::uint64_t> costs(now.size(), std::uint64_t{1} << 63U);
        std::vector<Id> heaviest(now.size(), no_id);
        for (Id row = 0; row < rows_->rows(); ++row) {
            const Id pattern = now.labels[row];
            const Weight weight = rows_->weights[row];
            costs[pattern] += weight * refuges_[row].mismatches - weight * now.mismatches[row];
            if (heaviest[pattern] == no_id || weight > rows_->weights[heaviest[pattern]]) {
                heaviest[pattern] = row;
            }
        }
        std::vector<Id> order;
        std::vector<Id> dependants(now.size());
        for (Id pattern = 0; pattern < now.size(); ++pattern) {
            if (dropped_[pattern] == 0) {
                order.push_back(pattern);
                costs[pattern] -= now.sizes[pattern];
                ++dependants[refuges_[heaviest[pattern]].pattern];
            }
        }
        // The refuge of very many waits, or its going would hold them all back for a wave.
        constexpr Id very_many = 8;
        std::erase_if(order, [&](Id pattern) { return dependants[pattern] > very_many; });
        radix_sort(order, [&](Id pattern) { return costs[pattern]; });
        order.resize(std::min(order.size(), count));

        std::vector<bool> needed(now.size());
        std::size_t gone = 0;
        for (const Id pattern : order) {
            if (const Id refuge = refuges_[heaviest[pattern]].pattern; !needed[pattern] && dropped_[refuge] == 0) {
                needed[refuge] = true;
                dropped_[pattern] = 1;
                ++gone;
            }
        }
        return gone;
    }

    Clustering* clustering_;
    const PreparedRows* rows_;
    const Metric* metric_;
    const Runtime* runtime_;
    std::vector<std::uint8_t> dropped_;
    std::vector<PatternMatch> refuges_;
    std::vector<std::uint8_t> moved_;
};

}  // namespace catmotif::detail
